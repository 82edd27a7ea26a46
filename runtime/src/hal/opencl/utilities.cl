// The runtime's own kernels, for memory that has an address but no SVM calls.

kernel void address_of(global uchar *buffer, ulong out) { *(global ulong *)out = (ulong)buffer; }

#ifdef HAS_PTX
kernel void stamp(ulong out) {
  ulong now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  *(global ulong *)out = now;
}
#endif

ulong row_start(ulong base, ulong row_pitch, ulong slice_pitch, ulong height, ulong row) {
  return row == 0 ? base : base + row % height * row_pitch + row / height * slice_pitch;
}

// Each piece is the part of a row that lies in one aligned 16 bytes.
kernel void fill(ulong to, ulong row_pitch, ulong slice_pitch, ulong pattern, ulong width,
                 ulong height, ulong row_pieces, ulong pieces) {
  for (ulong piece = get_global_id(0); piece < pieces; piece += get_global_size(0)) {
    ulong row = piece < row_pieces ? 0 : piece / row_pieces;
    ulong start = row_start(to, row_pitch, slice_pitch, height, row), end = start + width;
    ulong at = (start & ~15UL) + (piece - row * row_pieces) * 16;
    if (at >= start && at + 16 <= end)
      *(global ulong2 *)at = (ulong2)(pattern);
    else
      for (ulong byte = max(at, start); byte < min(at + 16, end); ++byte)
        *(global uchar *)byte = (uchar)(pattern >> (byte & 7) * 8);
  }
}

// Each piece has `unit` bytes: 16, 4 or 1.
kernel void copy(ulong to, ulong to_row_pitch, ulong to_slice_pitch, ulong from,
                 ulong from_row_pitch, ulong from_slice_pitch, ulong unit, ulong height,
                 ulong row_pieces, ulong pieces) {
  for (ulong piece = get_global_id(0); piece < pieces; piece += get_global_size(0)) {
    ulong row = piece / row_pieces, offset = (piece - row * row_pieces) * unit;
    ulong target = row_start(to, to_row_pitch, to_slice_pitch, height, row) + offset;
    ulong source = row_start(from, from_row_pitch, from_slice_pitch, height, row) + offset;
    if (unit == 16)
      *(global ulong2 *)target = *(global ulong2 *)source;
    else if (unit == 4)
      *(global uint *)target = *(global uint *)source;
    else
      *(global uchar *)target = *(global uchar *)source;
  }
}
