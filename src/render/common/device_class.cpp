#include "render/common/device_class.hpp"

#include <algorithm>
#include <charconv>
#include <initializer_list>

namespace sconce::render {
namespace {

// The first number after a family's name, as in "Adreno (TM) 610". It is 0 if there is none.
int modelIn(std::string_view name, std::string_view family) {
    name.remove_prefix(name.find(family));
    name.remove_prefix(std::min(name.find_first_of("0123456789"), name.size()));
    int model = 0;
    std::from_chars(name.data(), name.data() + name.size(), model);
    return model;
}

}  // namespace

DeviceClass classOfGpu(std::string_view name) {
    const auto isAny = [&](std::initializer_list<std::string_view> families) {
        return std::any_of(families.begin(), families.end(),
                           [&](std::string_view family) { return name.find(family) != std::string_view::npos; });
    };
    const auto phone = [](bool weak) { return weak ? DeviceClass::WeakPhone : DeviceClass::Phone; };
    if (isAny({"Mali-G"})) {  // The first digit is the tier: G31 and G310 are the least, and G57 is a cheap phone's.
        const int model = modelIn(name, "Mali-G");
        return phone(model >= 10 && (model < 100 ? model / 10 : model / 100) <= 5);
    }
    if (isAny({"Adreno"})) {  // The first digit is the generation.
        const int model = modelIn(name, "Adreno");
        return phone(model >= 300 && model < 620);
    }
    if (isAny({"Mali", "PowerVR Rogue", "VideoCore", "V3D", "Vivante"})) return DeviceClass::WeakPhone;
    // Safari calls every GPU of Apple's "Apple GPU".
    if (isAny({"PowerVR", "Immortalis", "Xclipse", "Maleoon", "Tegra", "Apple A", "Apple GPU"}))
        return DeviceClass::Phone;
    return DeviceClass::Desktop;
}

int anisotropyFor(DeviceClass device) {
    return device == DeviceClass::Desktop ? 8 : device == DeviceClass::Phone ? 4 : 2;
}

}  // namespace sconce::render
