#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "sconce/error.hpp"

namespace sconce {

/// Reads an OBJ or MTL file: a statement on each line, made of a keyword and words, where a backslash joins lines.
class StatementReader {
public:
    explicit StatementReader(const std::filesystem::path& path);
    StatementReader(const StatementReader&) = delete;
    StatementReader& operator=(const StatementReader&) = delete;

    /// Moves to the next statement, past blank lines and comments. False at the end of the file.
    /// The colours that ZBrush hides in comments are statements, with the keyword "mrgb".
    bool next();

    /// In lower case.
    const std::string& keyword() const { return keyword_; }

    /// The next word, or nothing at the end of the statement or at a comment.
    std::string_view word();
    std::string_view peek() const;

    /// The next word, which must be a finite number.
    float number();
    /// Takes the next word only if it is a number.
    std::optional<float> optionalNumber();

    /// Whether a NaN is still to come, as any C library prints it.
    bool holdsNan() const;

    /// A name, which may hold spaces and number signs. It runs to the end, or up to a word that `ends` accepts.
    std::string name(bool (*ends)(std::string_view word) = nullptr);

    /// Whether the file stops within this line, as one that was cut off does.
    bool unterminated() const { return unterminated_; }
    int line() const { return line_; }
    std::string where(int line) const;
    std::string where() const { return where(line_); }
    [[noreturn]] void fail(const std::string& cause) const;

private:
    std::string_view takeLine();

    std::string path_;
    std::string text_;
    std::string_view unread_;
    std::string joined_;
    std::string_view statement_;
    std::string keyword_;
    int line_ = 0;
    bool unterminated_ = false;
};

}  // namespace sconce
