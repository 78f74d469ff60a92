// The commands that help to write a rig file.
#include <fmt/core.h>

#include "acquisition/input_error.h"
#include "app/public_errors.h"
#include "reports/analysis/text/safe_text.h"
#include "reports/output_files.h"
#include "reports/tables/rig_text.h"
#include "slipfit/slipfit.h"

namespace slipfit {

Answer init(const std::filesystem::path& rig_file) {
  return with_public_errors([&] {
    if (std::filesystem::is_regular_file(rig_file)) {
      throw InputError(rig_file.string(), "it exists already, and was left as it is",
                       "Edit it, or give another name");
    }
    write_file(rig_file, rig_template());
    return Answer{
        fmt::format("Wrote {0}. Enter what you have measured of your rig, and then run\n"
                    "  slipfit analyze VIDEO --rig {0}\n",
                    printable(rig_file.string()))};
  });
}

}  // namespace slipfit
