sconce_add_layer(platform PUBLIC sconce_core PRIVATE SDL2::SDL2 PkgConfig::egl)
