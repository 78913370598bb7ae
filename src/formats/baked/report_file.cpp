#include "formats/baked/report_file.hpp"

#include "formats/common/files.hpp"

namespace sconce {

const char* titleOf(BakeReport::Finding::Kind kind) {
    constexpr std::array kTitles{"reversed faces", "a gap", "starved texels", "wasted texels"};
    return kTitles.at(static_cast<std::size_t>(kind));
}

CommonLightBytes commonLightBytesOf(const BakeReport& report) {
    CommonLightBytes bytes{.layers = report.layerBytes};
    for (const BakeReport::Stage& stage : report.stages) {
        if (stage.name == "probes") bytes.probes = stage.bytes;
        if (stage.name == "reflections") bytes.cubemaps = stage.bytes;
    }
    return bytes;
}

std::vector<BakeReport::Finding> readFindings(const std::filesystem::path& reportFile) {
    if (std::error_code unknown; !std::filesystem::exists(reportFile, unknown)) return {};
    JsonDocument document(readTextFile(reportFile), utf8Of(reportFile));
    std::vector<BakeReport::Finding> findings;
    for (const JsonNode& node : document.root()["findings"].items()) {
        BakeReport::Finding& finding = findings.emplace_back();
        node["kind"].read(finding.kind, kFindingWords);
        node["object"].read(finding.object);
        node["position"].read(finding.position, kDistances);
        node["eye"].read(finding.eye, kDistances);
        node["advice"].read(finding.advice);
    }
    return findings;
}

}  // namespace sconce
