#error "Rosehip does not provide hipFFT. hip/rosehip_native.h shows how to call a vendor library."
