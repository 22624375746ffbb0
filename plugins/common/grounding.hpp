#pragma once

#include <editgauge/preparer.hpp>
#include <string>
#include <string_view>
#include <vector>

// What the preparers that ground an instruction share.
namespace editgauge::grounding {

/// Whether this kind of edit changes the whole picture.
bool is_global(std::string_view kind);

/// Findings without a region, which say why.
Preparation without_region(std::string_view kind, std::string reason = {});

/// How many other objects to find.
Option keep_option();

/// Adds the best of the source's objects as those to keep: each once, and none that is tiny or is being edited. It
/// looks only at the objects in the source, so every editor gets the same ones.
void add_objects_to_keep(std::vector<FoundObject> candidates, std::size_t most, cv::Size image,
                         std::vector<FoundObject>& objects);

/// The region of an edit that changes everything but its subjects.
FoundObject whole_background(cv::Size image);

}  // namespace editgauge::grounding
