#include <editgauge/plugin.hpp>

#include "owlvit/network.hpp"

EDITGAUGE_PLUGIN(plugin) {
  using namespace editgauge;
  plugin.add_backend<Detector>("owlvit", std::make_unique<vit::TwoTowerBackend<owlvit::OwlVit>>());
}
