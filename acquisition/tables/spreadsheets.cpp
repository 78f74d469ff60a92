#include "acquisition/tables/spreadsheets.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "acquisition/tables/xml.h"
#include "base/text.h"

namespace slipfit {
namespace {

std::string_view attribute_text(pugi::xml_node node, std::string_view name) {
  return attribute_named(node, name).value();
}

pugi::xml_document part_of(ZipArchive& archive, const std::string& name) {
  const std::optional<std::string> bytes = archive.read(name);
  if (!bytes) refuse_table("the workbook lacks its part " + in_quotes(name), "Save it again");
  return parse_xml(*bytes);
}

// "AB12" is in column 27.
std::size_t column_of(std::string_view address) {
  constexpr std::size_t kLetters = 26;
  constexpr std::size_t kMaxLetters = 4;
  std::size_t column = 0;
  for (const char letter : address.substr(0, kMaxLetters)) {
    if (letter < 'A' || letter > 'Z') break;
    column = column * kLetters + (letter - 'A' + 1);
  }
  return std::max<std::size_t>(column, 1) - 1;
}

struct Workbook {
  std::vector<std::string> shared_strings;
  std::set<unsigned> clock_styles;  // Cells in these show seconds, and store days.
};

std::set<unsigned> clock_styles_in(pugi::xml_node styles) {
  std::set<unsigned> formats = {19, 21, 45, 46, 47};  // Built in: ECMA-376, part 1, 18.8.30.
  for (const pugi::xml_node format : elements_named(styles, "numFmt")) {
    if (contains(attribute_text(format, "formatCode"), ":ss") ||
        attribute_text(format, "formatCode").starts_with("ss"))
      formats.insert(format.attribute("numFmtId").as_uint());
  }
  std::set<unsigned> clocks;
  unsigned index = 0;
  for (const pugi::xml_node style : elements_named(styles.first_child().child("cellXfs"), "xf")) {
    if (formats.contains(style.attribute("numFmtId").as_uint())) clocks.insert(index);
    ++index;
  }
  return clocks;
}

Cell xlsx_cell(pugi::xml_node cell, const Workbook& book) {
  const std::string_view type = attribute_text(cell, "t");
  const pugi::xml_node value = cell.find_child(
      [](pugi::xml_node child) { return is_named(child, "v") || is_named(child, "is"); });
  if (!value || type == "e") return {};
  std::string text = text_inside(value);
  if (type == "s") {
    const std::size_t index = value.text().as_ullong();
    if (index >= book.shared_strings.size())
      refuse_table("a cell's text is lost", "Save the workbook again");
    text = book.shared_strings[index];
  }
  if (!type.empty() && type != "n") return text_cell(replaced(text, "_x000D_", " "));
  Cell number = stored_number_cell(text);
  if (!number.is_number() || !book.clock_styles.contains(cell.attribute("s").as_uint()))
    return number;
  number = number_cell(std::round(number.value * 86'400e6) / 1e6);
  number.unit = find_unit("s");
  return number;
}

void read_xlsx_sheet(pugi::xml_node root, const Workbook& book, SheetBuilder& sheets) {
  std::size_t line = 0;
  for (const pugi::xml_node row : elements_named(root, "row")) {
    line = attribute_named(row, "r").as_ullong(line + 1);
    sheets.start_row(line);
    for (const pugi::xml_node cell : elements_named(row, "c")) {
      if (const std::string_view address = attribute_text(cell, "r"); !address.empty()) {
        sheets.put(column_of(address), xlsx_cell(cell, book));
      } else {
        sheets.add(xlsx_cell(cell, book));
      }
    }
  }
}

// The names that one XML dialect gives to the same things.
struct Dialect {
  std::string_view format, root, sheet, sheet_name, row;
};

constexpr Dialect kDialects[] = {
    {"XML spreadsheet", "Workbook", "Worksheet", "Name", "Row"},
    {"OpenDocument spreadsheet", "document-content", "table", "name", "table-row"},
    {"OpenDocument spreadsheet", "document", "table", "name", "table-row"},
    {"XHTML", "html", "table", "id", "tr"}};

Cell xml_cell(pugi::xml_node cell) {
  if (const pugi::xml_attribute value = attribute_named(cell, "value")) {
    return stored_number_cell(value.value());
  }
  const std::string text(trimmed(text_inside(cell)));
  const bool is_stored = attribute_text(cell.first_child(), "Type") == "Number";
  return is_stored ? stored_number_cell(text) : text_cell(text);
}

// A row that is repeated counts once: such rows are empty, or say nothing new.
void read_xml_row(pugi::xml_node row, SheetBuilder& sheets) {
  std::size_t column = 0;
  for (const pugi::xml_node node : row.children()) {
    if (node.type() != pugi::node_element) continue;
    if (const unsigned index = attribute_named(node, "Index").as_uint()) column = index - 1;
    const Cell cell = xml_cell(node);
    const std::size_t repeats = attribute_named(node, "number-columns-repeated").as_uint(1);
    for (std::size_t i = 0; i < repeats && !cell.text.empty(); ++i) sheets.put(column + i, cell);
    column += repeats + attribute_named(node, "MergeAcross").as_uint() +
              std::max(attribute_named(node, "colspan").as_uint(), 1U) - 1;
  }
}

}  // namespace

void read_xlsx(ZipArchive& archive, SheetBuilder& sheets) {
  std::map<std::string, std::string> parts;
  Workbook book;
  const pugi::xml_document links = part_of(archive, "xl/_rels/workbook.xml.rels");
  for (const pugi::xml_node link : elements_named(links, "Relationship")) {
    const std::string target(attribute_text(link, "Target"));
    const std::string part = target.starts_with('/') ? target.substr(1) : "xl/" + target;
    parts[std::string(attribute_text(link, "Id"))] = part;
    const std::string_view type = attribute_text(link, "Type");
    if (type.ends_with("/styles")) book.clock_styles = clock_styles_in(part_of(archive, part));
    if (!type.ends_with("/sharedStrings") || !book.shared_strings.empty()) continue;
    const pugi::xml_document strings = part_of(archive, part);
    for (const pugi::xml_node text : elements_named(strings, "si"))
      book.shared_strings.push_back(text_inside(text));
  }
  const pugi::xml_document workbook = part_of(archive, "xl/workbook.xml");
  for (const pugi::xml_node sheet : elements_named(workbook, "sheet")) {
    if (contains(lower_case(attribute_text(sheet, "state")), "hidden")) continue;
    sheets.start_sheet(std::string(attribute_text(sheet, "name")));
    read_xlsx_sheet(part_of(archive, parts[std::string(attribute_text(sheet, "id"))]), book,
                    sheets);
  }
}

std::string read_xml_spreadsheet(pugi::xml_node root, SheetBuilder& sheets) {
  const Dialect* dialect =
      std::ranges::find_if(kDialects, [&](const Dialect& one) { return is_named(root, one.root); });
  if (dialect == std::end(kDialects)) return {};
  for (const pugi::xml_node sheet : elements_named(root, dialect->sheet)) {
    sheets.start_sheet(std::string(attribute_text(sheet, dialect->sheet_name)));
    std::size_t line = 1;
    for (const pugi::xml_node row : elements_named(sheet, dialect->row)) {
      line = attribute_named(row, "Index").as_ullong(line);
      sheets.start_row(line);
      read_xml_row(row, sheets);
      line += attribute_named(row, "number-rows-repeated").as_uint(1);
    }
  }
  return std::string(dialect->format);
}

}  // namespace slipfit
