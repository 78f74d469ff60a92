#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "reports/analysis/report/sections.h"
#include "reports/parts/text/numbers.h"
#include "reports/parts/text/safe_text.h"

namespace slipfit {
namespace {

std::string inputs_html(const std::vector<InputRecord>& inputs) {
  Facts hashes;
  for (std::size_t i = 0; i < std::min(inputs.size(), kMostRows); ++i) {
    hashes.emplace_back(inputs[i].name + (inputs[i].error.empty() ? "" : " (gave no result)"),
                        inputs[i].sha256);
  }
  return "<h3>The inputs' SHA-256</h3>"
         R"(<div class="hashes">)" +
         facts_html(hashes) + "</div>" +
         (inputs.size() > kMostRows ? paragraph_html("The rest are in results.json.") : "");
}

std::string overrides_html(const Run& run) {
  HtmlTable table{"Where an input's rig differs from it.", {{"Input"}, {"Its own values"}}};
  for (std::size_t i = 0; i < run.records.size() && table.rows.size() < kMostRows; ++i) {
    const std::string& source = run.records[i].track.source;
    if (i > 0 && run.records[i - 1].track.source == source) continue;
    std::vector<std::string> lines;
    for (const RigValue& value : rig_overrides(run, i)) {
      lines.push_back(value.key + " = " + value.text + (value.u ? " ± " + compact(*value.u) : ""));
    }
    if (!lines.empty()) table.rows.push_back({source, {joined(lines, "\n"), "hash"}});
  }
  return table_html(table);
}

}  // namespace

std::string provenance_html(const Run& run) {
  constexpr std::size_t kLongestCommand = 4000;
  const Provenance& provenance = run.provenance;
  std::string html = "<p>" + escaped("Made by slipfit " + provenance.version) +
                     ", which also wrote the numbers of this report to " +
                     link_html("results.json", "results.json") + ".</p>";
  if (!provenance.command.empty())
    html += element_html("pre", shortened(provenance.command, kLongestCommand));
  html += inputs_html(provenance.inputs);
  if (run.records.empty()) return html;
  return html + "<h3>The rig as used</h3>" + element_html("pre", rig_toml(run.rig), "rig") +
         overrides_html(run);
}

}  // namespace slipfit
