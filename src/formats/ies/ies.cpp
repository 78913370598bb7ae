// An IES file has lines of free text, then a line "TILT=", and from there on only numbers.
// Ashdown, "Parsing the IESNA LM-63 Photometric Data File", 1998.

#include "formats/ies/ies.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <sstream>

#include <fmt/core.h>

#include "core/wording.hpp"
#include "formats/common/files.hpp"
#include "formats/common/limits.hpp"
#include "formats/ies/candela_table.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

constexpr int kMostIesAngles = 10'000;

class IesScanner {
public:
    IesScanner(std::string_view text, const std::string& where) : text_(text), where_(where) {
        parser_.imbue(std::locale::classic());
    }

    // From 1995 on, the number after the ballast factor is no factor.
    bool hasLampFactor() const {
        const std::string first =
            lowerCase(text_.substr(0, text_.find_first_of("\r\n", text_.find_first_not_of(kGaps))));
        const auto mentions = [&](const char* word) { return first.find(word) != std::string::npos; };
        return !mentions("lm-63") || mentions("1986") || mentions("1991");
    }

    // The tilt's factors say how a discharge lamp dims when it is mounted at a slant. Here every lamp burns as
    // measured.
    void skipTextAndTilt() {
        if (!passTiltLine()) return;
        number("the lamp's position for its tilt");
        for (int left = 2 * whole("the number of tilt angles", 0, kMostIesAngles); left > 0; --left)
            number("a tilt angle or its factor");
    }

    double number(const char* what) {
        const std::string_view text = word();
        if (text.empty()) throw Error(where_, fmt::format("is cut short: {} is missing", what));
        parser_.clear();
        parser_.str(std::string(text));
        double value = 0;
        if (!(parser_ >> value) || !parser_.eof() || !(std::abs(value) <= std::numeric_limits<float>::max()))
            fail(fmt::format("{} must be a number, not {}", what, inQuotes(text)));
        return value;
    }

    int whole(const char* what, int least, int most) {
        const double value = number(what);
        if (value < least || value > most || value != std::floor(value))
            fail(fmt::format("{} must be a whole number from {} to {}, not {}", what, least, most, value));
        return static_cast<int>(value);
    }

    // Those that go round may pass 360 and start again, as 270, 315, 0, 45, 90 do.
    std::vector<double> angles(const char* what, int count, double least, double most, bool goRound = false) {
        std::vector<double> list;
        while (static_cast<int>(list.size()) < count) {
            double angle = number(what);
            if (angle < least || angle > most)
                fail(fmt::format("{} must be from {} to {}, not {}", what, least, most, angle));
            if (goRound && !list.empty() && angle < list.back() && angle <= list.front()) angle += 360;
            if (!list.empty() && angle < list.back())
                fail(fmt::format("{} must not be less than the one before", what));
            list.push_back(angle);
        }
        return list;
    }

private:
    static constexpr std::string_view kGaps = " \t\r\n\f,";

    // Returns whether tilt factors follow. They may instead be absent, or in a file that the line names.
    bool passTiltLine() {
        const std::string lower = lowerCase(text_);
        std::optional<std::size_t> afterFileName;
        for (std::size_t start = 0, end = 0; start < lower.size(); start = end + 1) {
            end = std::min(lower.find_first_of("\r\n", start), lower.size());
            std::string_view line = std::string_view(lower).substr(start, end - start);
            const auto take = [&line](std::string_view wanted) {
                line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
                const bool found = line.starts_with(wanted);
                if (found) line.remove_prefix(wanted.size());
                return found;
            };
            if (!take("tilt") || !take("=")) continue;
            const bool included = take("include");
            if ((included || take("none")) && (line.empty() || kGaps.find(line.front()) != std::string_view::npos)) {
                next_ = end - line.size();
                return included;
            }
            afterFileName = end;  // Unless this is only one of the lines of free text.
        }
        if (!afterFileName) throw Error(where_, "is not an IES file: no line starts with TILT=");
        next_ = *afterFileName;
        return false;
    }

    std::string_view word() {
        const std::size_t start = std::min(text_.find_first_not_of(kGaps, next_), text_.size());
        next_ = std::min(text_.find_first_of(kGaps, start), text_.size());
        return text_.substr(start, next_ - start);
    }

    [[noreturn]] void fail(const std::string& cause) const {
        const char lineEnd = text_.find('\n') != std::string_view::npos ? '\n' : '\r';
        throw Error(fmt::format("{}:{}", where_, 1 + std::count(text_.begin(), text_.begin() + next_, lineEnd)), cause);
    }

    std::string_view text_;
    const std::string& where_;
    std::size_t next_ = 0;
    std::istringstream parser_;
};

}  // namespace

Photometry readIes(std::string_view content, const std::string& where) {
    constexpr char kEndOfDosFile = '\x1A';
    checkLimit(kIesSizeLimit, static_cast<double>(content.size()), where);
    IesScanner file(checkedText(content.substr(0, content.find(kEndOfDosFile)), where), where);
    file.skipTextAndTilt();

    // The candela are those of the whole fitting, so its lamps and their lumens do not come into it.
    for (const char* unused : {"the number of lamps", "the lumens per lamp"}) file.number(unused);
    double scale = file.number("the candela multiplier");
    const int verticals = file.whole("the number of vertical angles", 1, kMostIesAngles);
    const int horizontals = file.whole("the number of horizontal angles", 1, kMostIesAngles);
    CandelaTable table{.type = static_cast<CandelaTable::Type>(file.whole("the photometric type", 1, 3))};
    for (const char* unused : {"the type of units", "the width", "the length", "the height"}) file.number(unused);
    const double ballastFactor = file.number("the ballast factor");
    const double lampFactor = file.number("the value after the ballast factor");
    if (ballastFactor > 0) scale *= ballastFactor;  // Some programs write 0 for a factor that they do not know.
    if (lampFactor > 0 && file.hasLampFactor()) scale *= lampFactor;
    file.number("the input watts");

    const bool typeC = table.type == CandelaTable::Type::C;
    table.vertical = file.angles("a vertical angle", verticals, typeC ? 0 : -180, 180);
    table.horizontal = file.angles("a horizontal angle", horizontals, -180, typeC ? 360 : 180, typeC);
    // A meter's noise may dip below zero.
    for (int left = verticals * horizontals; left > 0; --left)
        table.values.push_back(std::max(file.number("a candela value"), 0.0));

    const double peak = *std::max_element(table.values.begin(), table.values.end());
    if (!(peak * scale > 0)) throw Error(where, "gives no light: its candela values or their multiplier are 0 or less");
    if (peak * scale > std::numeric_limits<float>::max()) throw Error(where, "its candela values are too large");
    for (double& value : table.values) value /= peak;
    return {profileOf(table), static_cast<float>(peak * scale)};
}

}  // namespace sconce
