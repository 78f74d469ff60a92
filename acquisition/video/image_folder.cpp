#include "acquisition/video/image_folder.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "acquisition/video/mp4_boxes.h"
#include "acquisition/video/video_limits.h"
#include "acquisition/video/video_source.h"
#include "base/input_error.h"

namespace slipfit {
namespace {

namespace fs = std::filesystem;

constexpr char kNumberMark = '/';  // No file name holds one.

struct ImageName {
  fs::path path;
  std::vector<std::int64_t> numbers;
};

// Images by the pattern of their names: in lower case, with a mark for each number.
using Groups = std::map<std::string, std::vector<ImageName>>;

struct FolderContents {
  Groups images;
  bool has_video = false;
};

bool ends_with_any(std::string_view name, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view end) { return name.ends_with(end); });
}

void add_image(const fs::path& path, std::string_view name, Groups& groups) {
  std::string pattern;
  ImageName image{path};
  for (const char *at = name.data(), *end = at + name.size(); at < end;) {
    if (std::isdigit(static_cast<unsigned char>(*at)) == 0) {
      pattern += *at++;
    } else {
      at = std::from_chars(at, end, image.numbers.emplace_back()).ptr;
      pattern += kNumberMark;
    }
  }
  if (!image.numbers.empty()) groups[pattern].push_back(std::move(image));
}

FolderContents contents_of(const fs::path& folder) {
  FolderContents contents;
  std::error_code failure;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
    std::string name = entry.path().filename().string();
    for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    // macOS leaves a hidden "._" twin beside each file on a foreign disk.
    if (name.starts_with('.') || !entry.is_regular_file(failure)) continue;
    if (ends_with_any(name, {".jpg", ".jpeg", ".png", ".tif", ".tiff", ".bmp", ".pgm", ".ppm"})) {
      add_image(entry.path(), name, contents.images);
    } else if (!contents.has_video) {
      contents.has_video = is_video_file(entry.path());
    }
  }
  return contents;
}

// High-speed cameras number the frames before the trigger "img-0002", "img-0001", and then
// "img0000".
void merge_negative_numbers(Groups& groups) {
  for (auto& [pattern, images] : groups) {
    const std::size_t mark = pattern.rfind(kNumberMark);
    const auto negative = groups.find(std::string(pattern).insert(mark, "-"));
    if (negative == groups.end()) continue;
    for (ImageName& image : std::exchange(negative->second, {})) {
      image.numbers.back() = -image.numbers.back();
      images.push_back(std::move(image));
    }
  }
}

// Of the numbers in a name, the frame's is one that no two images share. If there are several, as
// with a time beside it, it is the one that advances least.
std::optional<std::vector<NumberedImage>> by_frame_number(const std::vector<ImageName>& names) {
  std::optional<std::vector<NumberedImage>> best;
  const auto extent = [](const std::vector<NumberedImage>& images) {
    return static_cast<double>(images.back().number) - static_cast<double>(images.front().number);
  };
  for (std::size_t place = 0; place < names.front().numbers.size(); ++place) {
    std::vector<NumberedImage> images;
    for (const ImageName& name : names) images.push_back({name.numbers[place], name.path});
    std::ranges::sort(images, {}, &NumberedImage::number);
    if (std::ranges::adjacent_find(images, {}, &NumberedImage::number) != images.end()) continue;
    if (!best || extent(images) < extent(*best)) best = std::move(images);
  }
  return best;
}

// Uncompressed, the largest picture takes 8 bytes a pixel.
int usable_size(const fs::path& path) {
  std::error_code failure;
  const std::uintmax_t size = fs::file_size(path, failure);
  return failure || size > 9 * kMostPicturePixels ? 0 : static_cast<int>(size);
}

class ImagePackets : public PacketReader {
 public:
  explicit ImagePackets(const std::vector<NumberedImage>& images) : images_(images) {}

  bool read(int number, AVPacket& packet) override {
    av_packet_unref(&packet);
    const int size = usable_size(images_[number].path);
    if (size == 0) return false;
    if (av_new_packet(&packet, size) < 0) throw std::bad_alloc();
    packet.flags = AV_PKT_FLAG_KEY;
    std::ifstream file(images_[number].path, std::ios::binary);
    return file.read(reinterpret_cast<char*>(packet.data), size).good();
  }

 private:
  const std::vector<NumberedImage>& images_;
};

}  // namespace

bool is_image_folder(const fs::path& path) {
  const FolderContents contents = contents_of(path);
  return !contents.has_video && std::ranges::any_of(contents.images, [](const auto& group) {
    return group.second.size() > 1;
  });
}

std::vector<NumberedImage> list_images(const fs::path& folder) {
  Groups groups = contents_of(folder).images;
  merge_negative_numbers(groups);
  const auto largest =
      std::ranges::max_element(groups, {}, [](const auto& group) { return group.second.size(); });
  if (largest == groups.end() || largest->second.size() < 2) {
    throw InputError(folder.string(), "the folder holds no numbered pictures",
                     "Give a video, or a folder of JPEG, PNG, TIFF, BMP or PGM files with the "
                     "frame's number in each name");
  }
  if (largest->second.size() > kMostVideoFrames) {
    throw InputError(folder.string(),
                     "the folder holds more than " + std::to_string(kMostVideoFrames) + " pictures",
                     "Split it into several folders");
  }
  // A few photographs or copies are strays; a quarter as many is another sequence.
  const auto rivals = std::ranges::count_if(groups, [&](const auto& group) {
    return group.second.size() > 2 && group.second.size() * 4 >= largest->second.size();
  });
  std::optional<std::vector<NumberedImage>> images = by_frame_number(largest->second);
  if (rivals > 1 || !images) {
    throw InputError(folder.string(), "the folder holds several sequences of numbered pictures",
                     "Put each sequence in a folder of its own");
  }
  return std::move(*images);
}

StoredStream stream_of(const std::vector<NumberedImage>& images) {
  StoredStream stream{.parameters = libav::own(avcodec_parameters_alloc())};
  stream.parameters->codec_type = AVMEDIA_TYPE_VIDEO;
  for (const NumberedImage& image : images) {
    if (stream.parameters->codec_id == AV_CODEC_ID_NONE) {
      stream.parameters->codec_id = image_codec(file_bytes(image.path, 0, 8));
    }
    const int bytes = usable_size(image.path);
    stream.packets.push_back(
        {.pts = image.number, .bytes = bytes, .key = true, .corrupt = bytes == 0});
  }
  return stream;
}

std::unique_ptr<PacketReader> read_images(const std::vector<NumberedImage>& images) {
  return std::make_unique<ImagePackets>(images);
}

AVCodecID image_codec(std::string_view head) {
  using namespace std::string_view_literals;
  constexpr std::pair<std::string_view, AVCodecID> kSignatures[] = {
      {"\xff\xd8\xff", AV_CODEC_ID_MJPEG},
      {"\x89PNG", AV_CODEC_ID_PNG},
      {"II*\0"sv, AV_CODEC_ID_TIFF},
      {"MM\0*"sv, AV_CODEC_ID_TIFF},
      {"BM", AV_CODEC_ID_BMP},
      {"P5", AV_CODEC_ID_PGM},
      {"P6", AV_CODEC_ID_PPM}};
  for (const auto& [signature, codec] : kSignatures) {
    if (head.starts_with(signature)) return codec;
  }
  return AV_CODEC_ID_NONE;
}

}  // namespace slipfit
