#error "Rosehip does not provide hipRAND. hip/rosehip_native.h shows how to call a vendor library."
