sconce_add_layer(assets PUBLIC sconce_core PRIVATE $<BUILD_INTERFACE:sconce_headers::stb>)
