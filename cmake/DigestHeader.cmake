# Script: writes the header OUTPUT with a digest of the files in the list LIBRARIES.
set(digest "")
foreach(library IN LISTS LIBRARIES)
  file(SHA256 "${library}" next)
  string(SHA256 digest "${digest}${next}")
endforeach()
file(WRITE "${OUTPUT}" "#pragma once
#include <string_view>
namespace slipfit {
inline constexpr std::string_view kMeasuringCodeDigest = \"${digest}\";
}
")
