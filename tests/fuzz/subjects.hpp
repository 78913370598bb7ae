#pragma once

#include <string>
#include <vector>

#include "support/contents.hpp"

namespace sconce::test {

/// One of Sconce's parsers, with the sound files of tests/data that it reads.
class Subject {
public:
    static std::vector<std::string> names();
    explicit Subject(const std::string& name);

    /// In each input, the first byte chooses one of the files, and the rest takes its place.
    std::vector<std::string> soundInputs() const;

    /// Loads the level and plays a moment of it. Returns false if it is refused with an `Error`.
    /// Any other exception is a fault, and so is a message of more than one line, which throws `logic_error`.
    bool opens(std::string_view input) const;

private:
    struct File {
        std::string name;
        std::string level;  ///< The file or the baked folder that is opened.
    };

    void open(const File& file, std::string_view content, int variant) const;

    bool isPacked_;  // The files are given as a site holds them.
    TempFolder copy_;
    std::vector<File> files_;
    Contents sound_ = contentsOf("tests/data");
};

}  // namespace sconce::test
