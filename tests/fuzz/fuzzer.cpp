// The hooks that libFuzzer calls. SCONCE_SUBJECT names the parser, and the last argument is the corpus's folder.

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <optional>

#include "mutate.hpp"
#include "subjects.hpp"

namespace {

std::optional<sconce::test::Subject> fuzzedSubject;

}  // namespace

// Weak, as the test program has these hooks but no libFuzzer.
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    const char* name = std::getenv("SCONCE_SUBJECT");
    const std::vector<std::string> inputs = fuzzedSubject.emplace(name != nullptr ? name : "").soundInputs();
    const std::filesystem::path corpus = (*arguments)[*count - 1];
    for (std::size_t i = 0; i < inputs.size() && std::filesystem::is_directory(corpus); ++i) {
        std::ofstream(corpus / ("sound-" + std::to_string(i)), std::ios::binary) << inputs[i];
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    fuzzedSubject->opens({data, size});
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
    if (size < 2 || seed % 3 == 0) return LLVMFuzzerMutate(data, size, room);
    const std::string file = sconce::test::mutated({data + 1, data + size}, seed);
    return std::copy_n(file.begin(), std::min(file.size(), room - 1), data + 1) - data;
}
