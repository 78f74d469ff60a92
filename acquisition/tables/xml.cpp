#include "acquisition/tables/xml.h"

#include <fmt/format.h>

#include <algorithm>

#include "acquisition/tables/sheet.h"
#include "acquisition/text_file.h"

namespace slipfit {
namespace {

// Each takes about 60 bytes of memory.
constexpr std::size_t kMaxTagsAndAttributes = 6'000'000;

std::string_view without_prefix(std::string_view name) { return name.substr(name.rfind(':') + 1); }

struct DepthCheck : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node&) override {
    check_limit(depth(), kDeepestNesting, "levels of nesting");
    return true;
  }
};

void collect(pugi::xml_node parent, std::string_view name, std::vector<pugi::xml_node>& found) {
  for (const pugi::xml_node child : parent.children()) {
    if (is_named(child, name)) {
      found.push_back(child);
    } else {
      collect(child, name, found);
    }
  }
}

}  // namespace

pugi::xml_document parse_xml(std::string_view bytes) {
  check_limit(std::ranges::count_if(bytes, [](char c) { return c == '<' || c == '='; }),
              kMaxTagsAndAttributes, "XML tags and attributes");
  // Editors change the encoding and leave the declaration, so the bytes decide.
  const std::string text = decode_text(bytes).value_or(DecodedText{}).text;
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(),
                           pugi::parse_default | pugi::parse_ws_pcdata_single, pugi::encoding_utf8);
  if (!result) {
    const std::string_view before = std::string_view(text).substr(0, result.offset);
    refuse_table(fmt::format("the XML is broken on line {} ({})",
                             std::ranges::count(before, '\n') + 1, result.description()),
                 "Save or copy the file again");
  }
  DepthCheck depth_check;
  document.traverse(depth_check);
  return document;
}

bool is_named(pugi::xml_node node, std::string_view name) {
  return without_prefix(node.name()) == name;
}

pugi::xml_attribute attribute_named(pugi::xml_node node, std::string_view name) {
  for (const pugi::xml_attribute attribute : node.attributes()) {
    if (without_prefix(attribute.name()) == name) return attribute;
  }
  return {};
}

std::vector<pugi::xml_node> elements_named(pugi::xml_node root, std::string_view name) {
  std::vector<pugi::xml_node> found;
  collect(root, name, found);
  return found;
}

std::string text_inside(pugi::xml_node node) {
  if (is_named(node, "Comment") || is_named(node, "annotation") || is_named(node, "rPh")) return {};
  std::string text = node.value();
  for (const pugi::xml_node child : node.children()) text += text_inside(child);
  return text;
}

}  // namespace slipfit
