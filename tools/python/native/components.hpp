#pragma once

#include <editgauge/plugin.hpp>

#include "calls.hpp"

namespace editgauge::python {

/// `plugin` is a Plugin of editgauge/_plugin.py. Its object is made only when a pair first needs it, as a model is.
ComponentFactory pipe_factory(const Handle& plugin, bool has_sam);
ComponentFactory preparer_factory(const Handle& plugin, bool has_sam);

void bind_sam(nanobind::module_& module);

}  // namespace editgauge::python
