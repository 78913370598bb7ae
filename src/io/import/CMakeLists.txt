sconce_add_layer(io_import PUBLIC sconce_io_level PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> tinyexr::tinyexr)
