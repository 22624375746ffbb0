#include "aten/weights.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <editgauge/error.hpp>
#include <set>

namespace editgauge::aten {
namespace {

std::optional<at::ScalarType> floating_type(ElementType type) {
  if (type == ElementType::float32) return at::kFloat;
  if (type == ElementType::float16) return at::kHalf;
  if (type == ElementType::bfloat16) return at::kBFloat16;
  if (type == ElementType::float64) return at::kDouble;
  return std::nullopt;
}

std::string describe(const std::vector<std::int64_t>& shape) {
  std::vector<std::string> lengths(shape.size());
  std::ranges::transform(shape, lengths.begin(),
                         [](std::int64_t length) { return length == any_length ? "any" : std::to_string(length); });
  return fmt::format("[{}]", fmt::join(lengths, ", "));
}

}  // namespace

struct Weights::Source {
  Checkpoint checkpoint;
  std::set<std::string> read;

  [[noreturn]] void fail(std::string_view tensor, std::string_view cause) const {
    throw Error("{}: the tensor '{}' {}; check that model_path names a whole checkpoint of this model",
                checkpoint.path().string(), tensor, cause);
  }
};

Weights::Weights(Checkpoint checkpoint, Naming naming, Placement placement)
    : source_(std::make_shared<Source>(Source{std::move(checkpoint)})),
      naming_(std::make_shared<Naming>(std::move(naming))),
      placement_(std::move(placement)) {}

Weights Weights::operator/(const std::string& child) const {
  Weights below = *this;
  below.prefix_ += child + ".";
  return below;
}

Weights Weights::named(Naming naming) const {
  Weights renamed = *this;
  renamed.naming_ = std::make_shared<Naming>(std::move(naming));
  renamed.prefix_.clear();
  return renamed;
}

Weights Weights::placed(Placement placement) const {
  Weights moved = *this;
  moved.placement_ = std::move(placement);
  return moved;
}

Weights Weights::in_float32() const {
  Weights exact = *this;
  exact.placement_.type = at::kFloat;
  return exact;
}

Weights Weights::of_blocks() const {
  Weights coarse = *this;
  if (placement_.operators_of_blocks) coarse.placement_.operators = placement_.operators_of_blocks;
  return coarse;
}

bool Weights::has(const std::string& name) const {
  return source_->checkpoint.tensors().contains((*naming_)(prefix_ + name));
}

const TensorIndex::value_type& Weights::find(const std::string& name) const {
  const std::string stored_name = (*naming_)(prefix_ + name);
  const auto found = source_->checkpoint.tensors().find(stored_name);
  if (found == source_->checkpoint.tensors().end()) source_->fail(stored_name, "is missing");
  return *found;
}

std::int64_t Weights::length(const std::string& name, std::size_t axis) const {
  const auto& [stored_name, stored] = find(name);
  if (axis >= stored.shape.size())
    source_->fail(stored_name, fmt::format("has the shape {}, with too few axes", describe(stored.shape)));
  return stored.shape[axis];
}

at::Tensor Weights::read(const std::string& name, const std::vector<std::int64_t>& shape) const {
  const auto& [stored_name, stored] = find(name);
  const auto fits = [](std::int64_t has, std::int64_t needs) {
    return has == needs || (needs == any_length && has > 0);
  };
  if (!std::ranges::equal(stored.shape, shape, fits)) {
    source_->fail(stored_name,
                  fmt::format("has the shape {}, where the model needs {}", describe(stored.shape), describe(shape)));
  }
  const std::optional<at::ScalarType> type = floating_type(stored.type);
  if (!type) source_->fail(stored_name, "holds integers, and quantised weights are not supported");

  at::Tensor tensor = at::empty(stored.shape, *type);
  source_->checkpoint.read(stored, {static_cast<std::byte*>(tensor.data_ptr()), tensor.nbytes()});
  source_->read.insert(stored_name);
  tensor = tensor.to(at::kFloat);
  // One NaN or infinity makes the sum one too, and this is several times faster than asking each element.
  if (!std::isfinite(tensor.sum().item<float>())) source_->fail(stored_name, "holds values that are not finite");
  return tensor;
}

at::Tensor Weights::get(const std::string& name, const std::vector<std::int64_t>& shape) const {
  return placement_.place(read(name, shape));
}

void Weights::require_all_read(const std::function<bool(const std::string&)>& may_stay_unread) const {
  for (const auto& [name, stored] : source_->checkpoint.tensors()) {
    if (!source_->read.contains(name) && !may_stay_unread(name)) {
      source_->fail(name, "is no part of the model (merge any adapters into the weights)");
    }
  }
}

}  // namespace editgauge::aten
