#pragma once

#include <filesystem>

#include "acquisition/input_error.h"
#include "slipfit/slipfit.h"

namespace slipfit {

// Runs a public function's body, and gives its errors their public type.
template <typename Body>
auto with_public_errors(const Body& body) {
  try {
    return body();
  } catch (const InputError& error) {
    throw Error(error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    throw Error(InputError(error.path1().string(),
                           "cannot be used (" + error.code().message() + ")",
                           "Check the path and its permissions")
                    .what());
  }
}

}  // namespace slipfit
