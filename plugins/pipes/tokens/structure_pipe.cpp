#include <editgauge/plugin.hpp>

#include "common/models.hpp"
#include "common/pie_bench.hpp"
#include "common/structure.hpp"
#include "common/text.hpp"

namespace editgauge::tokens {
namespace {

constexpr const char* default_dino = "timm/vit_base_patch8_224.dino";

class StructurePipe final : public Pipe {
 public:
  StructurePipe(const Options& options, Context& context)
      : model_(context.model<StructureModel>(or_model(options, default_dino))) {}

  [[nodiscard]] Score score(const Request& request) const override {
    const std::optional<Request> seen = blacked_out(request);
    if (!seen) return Score::not_applicable("only the image's outermost pixels are in scope");
    return model_->distance(seen->ref, seen->edited, request.options.get<bool>("antialias"));
  }

 private:
  ModelHandle<StructureModel> model_;
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  plugin.add_pipe<StructurePipe>(reading_no_text(
      {.key = "structure-pipe",
       .help = "PIE-Bench's structure distance, on the images stretched to 224x224 and black outside the scope.",
       .options = model_options_for("the first DINO", default_dino),
       .metrics = {
           {.name = "structure_distance",
            .help = "the mean squared difference between the images' matrices of cosines among DINO's last keys",
            .direction = Direction::lower,
            .range = {0, 4},
            .uses_scope = true,
            .options = {{"antialias", OptionType::boolean,
                         "resize as torchvision does from 0.17 on. The suite pins 0.13", false}}}}}));
}

}  // namespace editgauge::tokens
