#pragma once

#include <map>

#include "render/reflections/room_cubemaps.hpp"

namespace sconce::render {

/// The rooms of a run of draws, as the rows of one texture. A phone's GPU reads that at a quarter of the cost of
/// uniforms with a varying index.
class RoomTable {
public:
    /// The rows of one draw.
    struct List {
        int first = 0, end = 0;
        bool moves = false;
    };

    explicit RoomTable(const RoomCubemaps& rooms) : rooms_(rooms) {}

    void clear();
    /// Whether another list may not fit.
    bool isFull() const;
    List add(const std::vector<int>& chosen, const Viewpoint& viewpoint, bool moves);
    /// After the last `add`, and not between the bindings of a draw.
    void upload();
    /// Needs the program in use.
    void bind(const gpu::Program& program, const List& list) const;

private:
    const RoomCubemaps& rooms_;
    std::map<std::pair<std::vector<int>, bool>, List> lists_;
    HdrImage rows_{std::tuple_size_v<RoomCubemaps::Row>, 0};
    gpu::Texture texture_;
};

}  // namespace sconce::render
