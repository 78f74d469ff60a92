// XML within the limits on size and depth, with no regard for namespace prefixes.
#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace slipfit {

// No entity is expanded and no other file is opened.
[[nodiscard]] pugi::xml_document parse_xml(std::string_view bytes);

[[nodiscard]] bool is_named(pugi::xml_node node, std::string_view name);
[[nodiscard]] pugi::xml_attribute attribute_named(pugi::xml_node node, std::string_view name);

// At any depth, in the document's order; not those inside another of them.
[[nodiscard]] std::vector<pugi::xml_node> elements_named(pugi::xml_node root,
                                                         std::string_view name);

// All the text inside, except for comments on cells and guides to pronunciation.
[[nodiscard]] std::string text_inside(pugi::xml_node node);

}  // namespace slipfit
