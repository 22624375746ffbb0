#include "support/hash.hpp"

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>
#include <editgauge/error.hpp>
#include <memory>

#include "support/text.hpp"

namespace editgauge {
namespace {

class Hasher {
 public:
  explicit Hasher(const EVP_MD* algorithm) { check(EVP_DigestInit_ex(state_.get(), algorithm, nullptr)); }

  Hasher& add(std::string_view bytes) {
    check(EVP_DigestUpdate(state_.get(), bytes.data(), bytes.size()));
    return *this;
  }

  Hasher& add(const File& file) {
    file.read_in_pieces(0, file.size(), [this](std::string_view piece) { add(piece); });
    return *this;
  }

  std::string finish() {
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    unsigned length = 0;
    check(EVP_DigestFinal_ex(state_.get(), digest.data(), &length));
    return fmt::format("{:02x}", fmt::join(digest.begin(), digest.begin() + length, ""));
  }

 private:
  static void check(int status) {
    if (status != 1) throw Error("OpenSSL could not compute a hash; check its configuration (OPENSSL_CONF)");
  }

  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state_{EVP_MD_CTX_new(), &EVP_MD_CTX_free};
};

}  // namespace

std::string base64(std::string_view bytes) {
  std::string digits(4 * (bytes.size() / 3 + 1) + 1, '\0');
  digits.resize(static_cast<std::size_t>(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(digits.data()),
                                                         reinterpret_cast<const unsigned char*>(bytes.data()),
                                                         static_cast<int>(bytes.size()))));
  return digits;
}

std::string sha256(std::string_view bytes) { return Hasher(EVP_sha256()).add(bytes).finish(); }

std::string sha256(const File& file) { return Hasher(EVP_sha256()).add(file).finish(); }

std::string joined_sha256(const std::vector<std::string>& hashes) {
  return hashes.size() == 1 ? hashes.front() : sha256(fmt::format("{}", fmt::join(hashes, "")));
}

std::string concealed(const Json& value) { return "sha256:" + sha256("editgauge option " + to_text(value)); }

std::string git_blob_id(const File& file) {
  return Hasher(EVP_sha1()).add(fmt::format("blob {}", file.size()) + '\0').add(file).finish();
}

}  // namespace editgauge
