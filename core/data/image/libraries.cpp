#include "image/libraries.hpp"

#include <lcms2.h>
#include <turbojpeg.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#ifdef EDITGAUGE_HAS_LIBHEIF
#include <libheif/heif.h>
#endif

#include "process/installation.hpp"

namespace editgauge {

std::vector<const void*> image_libraries() {
  const auto address = [](auto* function) { return reinterpret_cast<const void*>(function); };
  return {
#ifdef EDITGAUGE_HAS_LIBHEIF
      address(&heif_decode_image),
#endif
      address(&cv::haveImageWriter), address(&cv::blendLinear),    address(&tjDecompress2),
      address(&cmsDoTransform),      address(&installation_folder)};
}

}  // namespace editgauge
