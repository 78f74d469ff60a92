# Script: writes the header OUTPUT with a digest of the libraries FIRST and SECOND.
file(SHA256 "${FIRST}" first)
file(SHA256 "${SECOND}" second)
string(SHA256 digest "${first}${second}")
file(WRITE "${OUTPUT}" "#pragma once
#include <string_view>
namespace slipfit {
inline constexpr std::string_view kMeasuringCodeDigest = \"${digest}\";
}
")
