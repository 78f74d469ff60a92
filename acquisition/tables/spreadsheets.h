// Spreadsheets: Excel's XLSX and its older XML, OpenDocument, and tables in XHTML.
#pragma once

#include <pugixml.hpp>

#include "acquisition/tables/sheet.h"
#include "acquisition/tables/zip_archive.h"

namespace slipfit {

// Hidden sheets are left out. A formula stands for its saved value.
void read_xlsx(ZipArchive& archive, SheetBuilder& sheets);

// The name of the format, or nothing if the document is none of them.
[[nodiscard]] std::string read_xml_spreadsheet(pugi::xml_node root, SheetBuilder& sheets);

}  // namespace slipfit
