// How an input was read, for `slipfit probe`.
#pragma once

#include <string>

#include "acquisition/tables/probe_table.h"
#include "acquisition/video/video_source.h"

namespace slipfit {

[[nodiscard]] std::string probe_text(const std::string& name, const VideoInfo& video);
[[nodiscard]] std::string probe_json(const std::string& name, const VideoInfo& video);
[[nodiscard]] std::string probe_text(const std::string& name, const TableProbe& table);
[[nodiscard]] std::string probe_json(const std::string& name, const TableProbe& table);

}  // namespace slipfit
