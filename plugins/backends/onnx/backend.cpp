#include <onnxruntime_cxx_api.h>

#include <editgauge/plugin.hpp>
#include <editgauge/stage.hpp>
#include <fstream>

#include "common/network.hpp"

namespace editgauge::onnx {
namespace {

bool holds_floats(const Ort::TypeInfo& type) {
  return type.GetONNXType() == ONNX_TYPE_TENSOR &&
         type.GetTensorTypeAndShapeInfo().GetElementType() == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT;
}

/// A model may keep its weights in other files. Only the manifest's enter its fingerprint, so no other may be read.
void require_known_data(const ModelRequest& request) {
  std::string bytes(std::filesystem::file_size(request.weights), '\0');
  std::ifstream(request.weights, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  constexpr std::string_view key = "\x0a\x08location\x12";  // In Protobuf, a length and the file's name follow.
  for (std::size_t place = bytes.find(key); place != std::string::npos; place = bytes.find(key, place + 1)) {
    const std::string name =
        bytes.substr(place + key.size() + 1, static_cast<unsigned char>(bytes[place + key.size()]));
    if (std::ranges::none_of(request.files, [&](const auto& file) { return file.second.filename() == name; }))
      throw Error("its weights are in {}, and must be inside it or beside it in {}.data", name,
                  request.weights.filename().string());
  }
}

class OnnxNetwork final : public Network {
 public:
  explicit OnnxNetwork(const ModelRequest& request) {
    require_known_data(request);
    environment_.DisableTelemetryEvents();
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(request.threads).AddConfigEntry("session.intra_op.allow_spinning", "0");
    session_ = Ort::Session(environment_, request.weights.c_str(), options);
    for (const std::string& name : session_.GetInputNames()) {
      const Ort::TypeInfo type = session_.GetInputTypeInfo(inputs_.size());
      if (!holds_floats(type)) throw Error("its input '{}' is not of fp32", name);
      inputs_.push_back({name, type.GetTensorTypeAndShapeInfo().GetShape()});
    }
    for (std::size_t i = 0; const std::string& name : session_.GetOutputNames()) {
      if (const Ort::TypeInfo type = session_.GetOutputTypeInfo(i++); holds_floats(type))
        outputs_.push_back({name, type.GetTensorTypeAndShapeInfo().GetShape()});
    }
    if (inputs_.empty() || outputs_.empty()) throw Error("it needs an input and an output of fp32");
  }

  [[nodiscard]] const std::vector<Tensor>& inputs() const override { return inputs_; }
  [[nodiscard]] const std::vector<Tensor>& outputs() const override { return outputs_; }

  [[nodiscard]] std::vector<Tensor> run(std::span<const Tensor> inputs) const override {
    const Stage stage("encode");
    Ort::IoBinding binding(session_);
    for (const auto& [name, shape, values] : inputs) {
      Ort::Value value =
          Ort::Value::CreateTensor<float>(Ort::AllocatorWithDefaultOptions(), shape.data(), shape.size());
      std::ranges::copy(values, value.GetTensorMutableData<float>());
      binding.BindInput(name.c_str(), value);
    }
    for (const Tensor& output : outputs_)
      binding.BindOutput(output.name.c_str(), Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault));
    session_.Run(Ort::RunOptions(), binding);
    std::vector<Tensor> results;
    for (const Ort::Value& value : binding.GetOutputValues()) {
      const auto type = value.GetTensorTypeAndShapeInfo();
      const std::span values(value.GetTensorData<float>(), type.GetElementCount());
      results.push_back({outputs_[results.size()].name, type.GetShape(), {values.begin(), values.end()}});
    }
    return results;
  }

 private:
  Ort::Env environment_{ORT_LOGGING_LEVEL_FATAL, "editgauge"};  // Its errors come as exceptions too.
  mutable Ort::Session session_{nullptr};
  std::vector<Tensor> inputs_;
  std::vector<Tensor> outputs_;
};

class OnnxBackend final : public Backend {
 public:
  [[nodiscard]] ModelPlan plan(const ModelRequest& request) const override {
    if (request.weights.extension() != ".onnx") {
      throw Error("{}: this model must be an ONNX file; set model_path to an export of it, as from optimum or tf2onnx",
                  request.weights.string());
    }
    if (request.options.get<std::string>("device").starts_with("cuda"))
      throw Error("ONNX files run on the CPU; set this model's device to auto");
    if (const auto precision = request.options.get<std::string>("precision");
        precision.ends_with("16") || precision == "int8")
      request.warn(fmt::format("ONNX files stay in fp32, and not {}", precision));
    return {.architecture = "onnx"};
  }

  [[nodiscard]] std::unique_ptr<Model> load(const ModelRequest& request) const override try {
    return std::make_unique<OnnxNetwork>(request);
  } catch (const std::exception& fault) {
    throw Error("{}: it cannot be run ({}); export or download it again", request.weights.string(), fault.what());
  }
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) { plugin.add_backend<Network>("onnx", std::make_unique<OnnxBackend>()); }

}  // namespace editgauge::onnx
