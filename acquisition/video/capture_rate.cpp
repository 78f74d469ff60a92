#include "acquisition/video/capture_rate.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>
#include <vector>

#include "acquisition/video/mp4_boxes.h"

namespace slipfit {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostMetadataBytes = 1 << 20;
constexpr double kHighestRateHz = 1e8;

struct StatedRate {
  double rate_hz = 0.0;
  RateSource source = RateSource::tag;
  std::string origin;
  std::optional<double> exposure_s;
};

// What follows `label`, or nothing. These files are written by machines, in one fixed form, and
// some wrap their XML in binary data, so they are searched rather than parsed.
std::string_view after(std::string_view text, std::string_view label) {
  const std::size_t at = text.find(label);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + label.size());
}

// The positive number that `text` starts with, after any punctuation.
std::optional<double> leading_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t:=\"'"), text.size()));
  double value = 0.0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value > 0.0 && value < 1e12 ? std::optional(value) : std::nullopt;
}

std::optional<double> seconds_from_ns(std::string_view text) {
  const std::optional<double> nanoseconds = leading_number(text);
  return nanoseconds ? std::optional(*nanoseconds * 1e-9) : std::nullopt;
}

// Lines of "Key : value" in a .cih file, and XML in a .cihx. Every Nth frame may have been saved.
std::optional<StatedRate> photron_rate(const fs::path& sidecar) {
  const std::string text = file_bytes(sidecar, 0, kMostMetadataBytes);
  const auto either = [&](std::string_view line, std::string_view element) {
    const std::optional<double> value = leading_number(after(text, line));
    return value ? value : leading_number(after(text, element));
  };
  const std::optional<double> rate_hz = either("Record Rate(fps)", "<recordRate>");
  if (!rate_hz) return std::nullopt;
  const std::optional<double> shutter = either("Shutter Speed(s) : 1/", "<shutterSpeed>");
  return StatedRate{*rate_hz / either("Save Step", "<skipFrame>").value_or(1.0),
                    RateSource::sidecar, sidecar.filename().string(),
                    shutter ? std::optional(1.0 / *shutter) : std::nullopt};
}

// As in captureFps="119.88p". With an "i", the number counts fields, and the clip is not slowed.
std::optional<double> sony_rate(std::string_view xml) {
  const std::string_view value = after(after(xml, "NonRealTimeMeta"), "captureFps=\"");
  return value.substr(0, value.find('"')).ends_with('i') ? std::nullopt : leading_number(value);
}

// Photron writes one sidecar among a sequence's images, named like their common prefix.
std::optional<StatedRate> rate_in_folder(const fs::path& folder) {
  std::vector<fs::path> sidecars;
  std::error_code failure;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
    const fs::path extension = entry.path().extension();
    if (extension == ".cih" || extension == ".cihx" || extension == ".CIH") {
      sidecars.push_back(entry.path());
    }
  }
  std::ranges::sort(sidecars);
  if (sidecars.empty() || sidecars.front().stem() != sidecars.back().stem()) return std::nullopt;
  return photron_rate(sidecars.front());
}

std::optional<StatedRate> rate_beside_file(const fs::path& video) {
  const auto beside = [&](const char* ending) {
    return video.parent_path() / (video.stem().string() + ending);
  };
  for (const char* ending : {".cih", ".cihx", ".CIH"}) {
    if (std::optional<StatedRate> rate = photron_rate(beside(ending))) return rate;
  }
  for (const char* ending : {"M01.XML", "M01.xml"}) {
    if (const auto rate_hz = sony_rate(file_bytes(beside(ending), 0, kMostMetadataBytes))) {
      return StatedRate{*rate_hz, RateSource::sidecar, beside(ending).filename().string()};
    }
  }
  return std::nullopt;
}

// The sixth byte of the box "saut" is the recording mode.
std::optional<double> samsung_rate(const fs::path& video) {
  const std::string box = box_contents(video, {"moov", "udta", "smta"}, 256).value_or("");
  const std::string_view mode = after(box, "saut");
  if (mode.size() < 6) return std::nullopt;
  if (mode[5] == 12) return 240.0;
  return mode[5] == 13 ? std::optional(120.0) : std::nullopt;
}

// Samsung's trailer ends in "SEFT" and names its entries. Plain slow motion holds every frame at
// one rate, and lists only how to play them. Super slow motion is fast in part of the clip alone.
bool is_super_slow_motion(const fs::path& video) {
  constexpr std::int64_t kTrailerBytes = 1 << 16;
  const std::string tail = file_bytes(video, -kTrailerBytes, kTrailerBytes);
  return tail.ends_with("SEFT") && tail.find("Super_SlowMotion_") != std::string::npos;
}

std::optional<StatedRate> rate_in_tags(const std::map<std::string, std::string>& tags,
                                       const VideoInfo& info) {
  const auto tag = [&](const std::string& key) {
    const auto found = std::ranges::find_if(tags, [&](const auto& entry) {
      // Matroska stores its keys in capitals.
      return std::ranges::equal(entry.first, key, {},
                                [](unsigned char c) { return std::tolower(c); });
    });
    return found == tags.end() ? std::string_view() : std::string_view(found->second);
  };
  if (info.format.container == "cine") {
    return StatedRate{info.playback_rate_hz, RateSource::tag, "the cine header",
                      seconds_from_ns(tag("shutter_ns"))};
  }
  const std::string android = "com.android.capture.fps";
  if (const auto rate_hz = leading_number(tag(android))) {
    return StatedRate{*rate_hz, RateSource::tag, android};
  }
  if (info.format.container != "mov") return std::nullopt;
  if (const auto rate_hz = samsung_rate(info.path)) {
    return StatedRate{*rate_hz, RateSource::tag, "Samsung's recording mode"};
  }
  if (const auto rate_hz =
          sony_rate(box_contents(info.path, {"meta"}, kMostMetadataBytes).value_or(""))) {
    return StatedRate{*rate_hz, RateSource::tag, "Sony's captureFps"};
  }
  return std::nullopt;
}

}  // namespace

void find_capture_rate(const std::map<std::string, std::string>& tags, VideoInfo& info) {
  const bool folder = info.format.container == "images";
  if (!folder && is_super_slow_motion(info.path)) {
    info.has_single_rate = false;
    info.rate_source = RateSource::tag;
    info.rate_origin = "Samsung's super slow motion trailer";
  }
  if (!info.has_single_rate) return;

  std::optional<StatedRate> stated =
      folder ? rate_in_folder(info.path) : rate_beside_file(info.path);
  if (!stated && !folder) stated = rate_in_tags(tags, info);
  // A stated rate is nominal. Where the timestamps run at it, they are real time and more exact.
  constexpr double kClearlyDifferent = 0.05;
  if (stated && stated->rate_hz > 0.0 && stated->rate_hz < kHighestRateHz) {
    info.exposure_s = stated->exposure_s;
    // Phones tag ordinary clips with their playback rate too, so that alone proves nothing.
    if (std::abs(info.playback_rate_hz / stated->rate_hz - 1.0) > kClearlyDifferent ||
        stated->source == RateSource::sidecar || info.format.container == "cine") {
      info.capture_rate_hz = stated->rate_hz;
      info.rate_source = stated->source;
      info.rate_origin = stated->origin;
      return;
    }
  }
  // Slow motion is stored at 60 frames/s or less; the slowest high-speed mode is 100.
  constexpr double kSlowestRealTimeHz = 95.0;
  // No camera writes GIF, so its delays are a converter's choice.
  if (info.playback_rate_hz >= kSlowestRealTimeHz && info.format.container != "gif") {
    info.capture_rate_hz = info.playback_rate_hz;
  }
}

}  // namespace slipfit
