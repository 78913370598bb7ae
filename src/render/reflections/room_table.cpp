#include "render/reflections/room_table.hpp"

#include "core/containers.hpp"

namespace sconce::render {

void RoomTable::clear() {
    lists_.clear();
    rows_.pixels.clear();
    rows_.height = 0;
}

bool RoomTable::isFull() const {
    constexpr std::size_t kMostRows = 1024;  // As tall a texture as every GPU takes.
    return rows_.height + RoomCubemaps::kMaxPerDraw > kMostRows;
}

RoomTable::List RoomTable::add(const std::vector<int>& chosen, const Viewpoint& viewpoint, bool moves) {
    const std::pair key(rooms_.inView(chosen, viewpoint), moves);
    return memoized(lists_, key, [&] {
        const int first = rows_.height;
        for (const int room : key.first) {
            const RoomCubemaps::Row row = rooms_.rowOf(room, viewpoint.eye(), moves);
            rows_.pixels.insert(rows_.pixels.end(), row.begin(), row.end());
            ++rows_.height;
        }
        return List{first, rows_.height, moves};
    });
}

void RoomTable::upload() {
    if (rows_.height > 0) texture_ = gpu::Texture::forTable(rows_);
    if (!texture_ && !lists_.empty()) texture_ = gpu::Texture::forTable(HdrImage(1, 1));  // For a list of no rooms.
}

void RoomTable::bind(const gpu::Program& program, const List& list) const {
    program.set("uFirstRoom", list.first);
    program.set("uEndOfRooms", list.end);
    program.set("uRoomClaims", RoomCubemaps::claimsOf(list.moves));
    program.set("uRoomTable", texture_, gpu::kUnfiltered);
}

}  // namespace sconce::render
