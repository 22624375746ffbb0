#include "image/heif.hpp"

#include <editgauge/error.hpp>

#ifdef EDITGAUGE_HAS_LIBHEIF
#include <libheif/heif.h>

#include <memory>

#include "image/colour.hpp"

namespace editgauge {
namespace {

template <auto Release, class Object>
auto owned(Object* object) {
  return std::unique_ptr<Object, decltype(Release)>(object, Release);
}

void require(const heif_error& outcome) {
  if (outcome.code == heif_error_Ok) return;
  if (outcome.code == heif_error_Unsupported_feature || outcome.code == heif_error_Plugin_loading_error)
    throw Error("libheif cannot decode it ({}); convert it to PNG", outcome.message);
  throw Error("the file is truncated or damaged ({}); write or copy it again", outcome.message);
}

/// It reads from `bytes` for as long as it lives.
auto primary_image(std::string_view bytes) {
  const auto context = owned<heif_context_free>(heif_context_alloc());
  heif_context_set_max_decoding_threads(context.get(), 0);
  require(heif_context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(), nullptr));
  heif_image_handle* handle = nullptr;
  require(heif_context_get_primary_image_handle(context.get(), &handle));
  return owned<heif_image_handle_release>(handle);
}

std::string profile_of(const heif_image_handle& handle) {
  std::string profile(heif_image_handle_get_raw_color_profile_size(&handle), '\0');
  if (!profile.empty()) {
    require(heif_image_handle_get_raw_color_profile(&handle, profile.data()));
    return profile;
  }
  heif_color_profile_nclx* found = nullptr;
  if (heif_image_handle_get_nclx_color_profile(&handle, &found).code != heif_error_Ok) return "";
  const auto codes = owned<heif_nclx_color_profile_free>(found);
  return profile_of_codes(codes->color_primaries, codes->transfer_characteristics);
}

}  // namespace

cv::Size heif_size(std::string_view bytes) {
  const auto handle = primary_image(bytes);
  return {heif_image_handle_get_width(handle.get()), heif_image_handle_get_height(handle.get())};
}

Raster decode_heif(std::string_view bytes) {
  const auto handle = primary_image(bytes);
  const bool has_alpha = heif_image_handle_has_alpha_channel(handle.get()) != 0;
  heif_image* decoded = nullptr;
  require(heif_decode_image(handle.get(), &decoded, heif_colorspace_RGB,
                            has_alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB, nullptr));
  const auto image = owned<heif_image_release>(decoded);
  int stride = 0;
  uchar* rows = heif_image_get_plane(decoded, heif_channel_interleaved, &stride);
  const cv::Mat pixels(heif_image_get_primary_height(decoded), heif_image_get_primary_width(decoded),
                       has_alpha ? CV_8UC4 : CV_8UC3, rows, static_cast<std::size_t>(stride));
  return {.pixels = pixels.clone(),
          .order = Raster::Order::rgb,
          .premultiplied = heif_image_handle_is_premultiplied_alpha(handle.get()) != 0,
          .profile = profile_of(*handle)};
}

}  // namespace editgauge
#else
namespace editgauge {

cv::Size heif_size(std::string_view bytes) { return decode_heif(bytes).pixels.size(); }

Raster decode_heif(std::string_view /*bytes*/) {
  throw Error("this editgauge was built without libheif, which AVIF and HEIC need; convert the file to PNG");
}

}  // namespace editgauge
#endif
