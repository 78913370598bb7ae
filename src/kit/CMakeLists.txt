sconce_add_layer(kit PUBLIC sconce_world sconce_formats)
