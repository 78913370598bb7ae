#pragma once

#include <vector>

#include <glm/vec4.hpp>

#include "formats/obj/statements.hpp"

namespace sconce {

/// ZBrush's vertex colours. A block of `#MRGB` lines follows the vertices that it paints, with eight hexadecimal
/// digits for each: a mask, and then red, green and blue in sRGB.
class Polypaint {
public:
    /// Reads the rest of one line, which has `vertexCount` vertices before it.
    void read(StatementReader& in, std::size_t vertexCount);

    /// Sets the colours of the vertices that are painted, and returns whether any are. Damaged paint is a warning.
    bool paint(std::vector<glm::vec4>& colors, std::size_t vertexCount, const WarningSink& warn) const;

private:
    struct Block {
        std::size_t verticesBefore;
        std::string where;
        std::string digits;
    };

    std::vector<Block> blocks_;
};

}  // namespace sconce
