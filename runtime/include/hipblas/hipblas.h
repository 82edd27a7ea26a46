#error "Rosehip does not provide hipBLAS. hip/rosehip_native.h shows how to call a vendor library."
