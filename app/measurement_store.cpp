#include "app/measurement_store.h"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <iterator>
#include <map>
#include <type_traits>
#include <vector>

#include "acquisition/sha256.h"
#include "measuring_code_digest.h"
#include "reports/output_files.h"

namespace slipfit {
namespace {

// Hands every field of `record` to `visit`. The structured bindings stop compiling when a struct
// gains a field, so none can be forgotten.
template <typename T, typename Visit>
void for_fields(T& record, Visit& visit) {
  using Record = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Record, MeasuredRecording> ||
                std::is_same_v<Record, MeasuredLaunch> || std::is_same_v<Record, Pixel> ||
                std::is_same_v<Record, Circle> || std::is_same_v<Record, RulerTick> ||
                std::is_same_v<Record, FrameRange>) {
    auto& [a, b] = record;
    visit(a, b);
  } else if constexpr (std::is_same_v<Record, Snapshot> || std::is_same_v<Record, Uncertain> ||
                       std::is_same_v<Record, RulerEvidence>) {
    auto& [a, b, c] = record;
    visit(a, b, c);
  } else if constexpr (std::is_same_v<Record, Region> || std::is_same_v<Record, ContactTime> ||
                       std::is_same_v<Record, LedTrace>) {
    auto& [a, b, c, d] = record;
    visit(a, b, c, d);
  } else if constexpr (std::is_same_v<Record, TrackPoint> || std::is_same_v<Record, Finding>) {
    auto& [a, b, c, d, e, f] = record;
    visit(a, b, c, d, e, f);
  } else if constexpr (std::is_same_v<Record, Rig::Hints>) {
    auto& [a, bodies, pivot, b, c, d, e, f] = record;
    visit(a, b, c, d, e, f);
  } else if constexpr (std::is_same_v<Record, LaunchEvidence>) {
    auto& [a, b, c, d, e, f, g] = record;
    visit(a, b, c, d, e, f, g);
  } else {
    static_assert(std::is_same_v<Record, LaunchTrack>);
    auto& [a, b, c, d, e, f, g, h, i, j, k] = record;
    visit(a, b, c, d, e, f, g, h, i, j, k);
  }
}

template <typename T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <typename T>
concept Optional = requires(T value) {
  value.has_value();
};
template <typename T>
concept Sequence = requires(T value) {
  value.size();
};
using Figures = decltype(Finding::figures);

// The bytes are only ever read by the build that wrote them, so they need no portable format.
struct Writer {
  std::string bytes;

  template <typename... T>
  void operator()(const T&... values) {
    (put(values), ...);
  }
  template <typename T>
  void put(const T& value) {
    if constexpr (Scalar<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (Optional<T>) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (std::is_same_v<T, Figures::value_type>) {
      (*this)(value.first, value.second);
    } else if constexpr (Sequence<T>) {
      put(value.size());
      for (const auto& element : value) put(element);
    } else {
      for_fields(value, *this);
    }
  }
};

struct Reader {
  std::string_view bytes;

  template <typename... T>
  void operator()(T&... values) {
    (get(values), ...);
  }
  template <typename T>
  T next() {
    T value{};
    get(value);
    return value;
  }
  template <typename T>
  void get(T& value) {
    if constexpr (Scalar<T>) {
      if (bytes.size() < sizeof value) throw std::out_of_range("stored measurement is cut short");
      std::memcpy(&value, bytes.data(), sizeof value);
      bytes.remove_prefix(sizeof value);
    } else if constexpr (Optional<T>) {
      if (next<bool>()) get(value.emplace());
    } else if constexpr (std::is_same_v<T, Figures>) {
      for (auto left = next<std::size_t>(); left > 0; --left) get(value[next<std::string>()]);
    } else if constexpr (Sequence<T>) {
      for (auto left = next<std::size_t>(); left > 0; --left) {
        value.push_back(next<typename T::value_type>());
      }
    } else {
      for_fields(value, *this);
    }
  }
};

}  // namespace

StoredMeasurement::StoredMeasurement(const std::filesystem::path& output_folder,
                                     const std::string& video_sha256, const Rig& rig,
                                     const RecordingOptions& options)
    : path_(output_folder / "reuse" / (video_sha256.substr(0, 16) + ".measurement")) {
  Writer conditions;
  conditions(kMeasuringCodeDigest, video_sha256, options.frame_rate_hz, options.rate_source,
             rig.body.lower_radius_m, rig.body.upper_radius_m, rig.body.rod_radius_m,
             rig.body.length_m, rig.ruler.toward_camera_m, rig.ruler.above_m, rig.camera.readout_s,
             rig.hints);
  if (rig.camera.calibration_file) conditions(sha256_of_path(*rig.camera.calibration_file));
  conditions_ = sha256_of_text(conditions.bytes);
}

// The file is the digest of the conditions, the digest of the rest, and the measurement.
std::optional<MeasuredRecording> StoredMeasurement::load() const {
  std::ifstream file(path_, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  const std::size_t digest_size = conditions_.size();
  if (bytes.size() < 2 * digest_size || !bytes.starts_with(conditions_)) return std::nullopt;
  Reader reader{std::string_view(bytes).substr(2 * digest_size)};
  if (bytes.compare(digest_size, digest_size, sha256_of_text(reader.bytes)) != 0) {
    return std::nullopt;
  }
  return reader.next<MeasuredRecording>();
}

void StoredMeasurement::save(const MeasuredRecording& recording) const {
  Writer writer;
  writer(recording);
  write_file(path_, conditions_ + sha256_of_text(writer.bytes) + writer.bytes);
}

}  // namespace slipfit
