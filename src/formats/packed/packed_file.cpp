#include "formats/packed/packed_file.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include "core/checks.hpp"
#include "core/pixel_format.hpp"
#include "formats/baked/baked_folder.hpp"
#include "formats/common/inflate.hpp"
#include "formats/common/limits.hpp"
#include "formats/ktx2/ktx2.hpp"
#include "formats/packed/blocks_for_gpu.hpp"
#include "formats/packed/records.hpp"
#include "formats/packed/rgtc_code.hpp"
#include "scene/validation/validation.hpp"

namespace sconce::packed {
namespace {

class Unpacker {
public:
    Unpacker(ByteSpan file, const std::string& where) : where_(where) {
        while (!file.empty()) {
            const auto length = recordAt<std::uint32_t>(file);
            file = file.subspan(sizeof length);
            expect(length <= file.size());
            chunks_.push_back(file.first(length));
            file = file.subspan(length);
        }
        expect(!chunks_.empty());
    }

    Bytes unpack(const TextureSupport& support) const {
        switch (recordAt<Kind>(chunks_[0])) {
            case Kind::Deflated:
                expect(chunks_.size() == 2);
                return inflated(chunks_[1]);
            case Kind::Mips:
                return encodeKtx2(mips(support));
            case Kind::Image:
                return encodeKtx2(image(support));
            case Kind::Model:
                return model();
        }
        throw Error(where_, "is packed in a way that this player does not know");
    }

private:
    void expect(bool holds) const { require(holds, where_, "its packed data is damaged or cut off"); }

    template <class Record>
    Record recordAt(ByteSpan bytes) const {
        Record record;
        expect(bytes.size() >= sizeof record);
        std::memcpy(&record, bytes.data(), sizeof record);
        return record;
    }

    Bytes inflated(ByteSpan chunk) const {
        constexpr std::uint64_t kBestRatio = 1032;  // Deflate's.
        const auto [size, stride] = recordAt<DeflatedHeader>(chunk);
        expect(size <= kMaxFileSize && size <= kBestRatio * chunk.size() && stride > 0 && size % stride == 0);
        Bytes planes(size);
        if (size == 0) return planes;
        expect(inflateExactly(textOf(chunk.subspan(sizeof(DeflatedHeader))),
                              {reinterpret_cast<char*>(planes.data()), planes.size()}));
        if (stride == 1) return planes;
        Bytes bytes(size);
        for (std::size_t first = 0, next = 0; first < stride; ++first) {
            for (std::size_t i = first; i < size; i += stride) bytes[i] = planes[next++];
        }
        return bytes;
    }

    void expectSize(std::uint32_t width, std::uint32_t height, std::uint32_t mipCount) const {
        const std::uint32_t longer = std::max(width, height);
        expect(width > 0 && height > 0 && longer <= kMaxImageSide && mipCount > 0 &&
               std::cmp_less_equal(mipCount, std::bit_width(longer)));
    }

    PackedTexture mips(const TextureSupport& support) const {
        const auto header = recordAt<MipsHeader>(chunks_[0]);
        expectSize(header.width, header.height, header.mipCount);
        expect(header.format <= static_cast<std::uint32_t>(PixelFormat::Astc4x4));
        expect(header.held <= static_cast<std::uint32_t>(Held::TwoCodes));
        expect(chunks_.size() > 1 && chunks_.size() <= header.mipCount + 1);
        const auto missing = static_cast<int>(header.mipCount + 1 - chunks_.size());
        PackedTexture texture{static_cast<PixelFormat>(header.format), header.srgb != 0,
                              mipExtent(static_cast<int>(header.width), missing),
                              mipExtent(static_cast<int>(header.height), missing)};
        if (isRgtc(texture.format)) {
            decodeRgtcChunks(std::span(chunks_).subspan(1), texture, where_);
        } else {
            for (std::size_t i = chunks_.size() - 1; i > 0; --i) texture.mips.push_back(inflated(chunks_[i]));
        }
        validatePacked(texture, where_);
        return fittedToGpu(std::move(texture), support, static_cast<Held>(header.held));
    }

    PackedTexture image(const TextureSupport& support) const {
        const auto header = recordAt<ImageHeader>(chunks_[0]);
        expectSize(header.width, header.height, header.mipCount);
        expect(header.maskChannel >= -1 && header.maskChannel < 4);
        const auto has = [&](std::uint32_t flag) { return (header.flags & flag) != 0; };
        const TextureUse use{.channels = {has(1), has(2), has(4), has(8)},
                             .srgb = has(ImageHeader::kSrgb),
                             .normal = has(ImageHeader::kNormal),
                             .alphaIsOpacity = has(ImageHeader::kAlphaIsOpacity),
                             .maskChannel = header.maskChannel,
                             .maskCutoff = header.maskCutoff};
        const auto width = static_cast<int>(header.width), height = static_cast<int>(header.height);
        const std::span<const ByteSpan> mips = std::span(chunks_).subspan(1);
        const int missing = chunkCountOf(width, height) - static_cast<int>(mips.size());
        // A chain that ended at one texel still does, although an odd side has been rounded up.
        const bool isWhole = std::cmp_equal(header.mipCount, std::bit_width(std::max(header.width, header.height)));
        const int mostMips = isWhole ? kMaxImageSide : static_cast<int>(header.mipCount) - missing;
        const PixelFormat format = formatForGpu(use, has(ImageHeader::kSuitsLargeBlocks), support);
        return textureIn(format, decodeImageChunks(mips, width, height, use, where_), use, mostMips);
    }

    // The file with zeros in place of its meshes, then where those belong, and then their code.
    Bytes model() const {
        expect(chunks_.size() == 4);
        Bytes file = inflated(chunks_[1]);
        const Bytes records = inflated(chunks_[2]);
        RangeDecoder coder(chunks_[3], where_);
        MeshCoder meshes;
        std::uint64_t filled = 0;
        const auto expectRoom = [&](std::uint64_t place, std::uint64_t count, std::size_t size) {
            expect(place + count * size <= file.size() && (filled += count * size) <= file.size());
        };
        for (std::size_t at = 0; at < records.size(); at += sizeof(MeshRecord)) {
            const auto record = recordAt<MeshRecord>(ByteSpan(records).subspan(at));
            expect(record.positions != 0 && (record.indexBytes == 2 || record.indexBytes == 4));
            expectRoom(record.indices, record.indexCount, record.indexBytes);
            MeshArrays mesh{.indices = std::vector<std::uint32_t>(record.indexCount), .uvBits = record.uvBits};
            forEachList(record, mesh, [&](std::uint32_t place, auto& list) {
                if (place == 0) return;
                expectRoom(place, record.vertexCount, sizeof list[0]);
                list.resize(record.vertexCount);
            });
            meshes.decode(coder, mesh);
            forEachList(record, mesh, [&](std::uint32_t place, const auto& list) {
                const ByteSpan bytes = bytesOf(list);
                std::copy(bytes.begin(), bytes.end(), file.begin() + place);
            });
            const std::vector<std::uint16_t> narrow(mesh.indices.begin(), mesh.indices.end());
            const ByteSpan indices = record.indexBytes == 2 ? bytesOf(narrow) : bytesOf(mesh.indices);
            std::copy(indices.begin(), indices.end(), file.begin() + record.indices);
        }
        return file;
    }

    const std::string& where_;
    std::vector<ByteSpan> chunks_;
};

}  // namespace

Bytes unpackFile(ByteSpan file, const TextureSupport& support, const std::string& where) {
    return Unpacker(file, where).unpack(support);
}

}  // namespace sconce::packed
