// Writes an uncompressed PNG, so that the examples need no library.
#pragma once

#include <cstdint>
#include <fstream>
#include <string>

namespace png {

inline std::string big_endian(uint32_t value) {
  return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
}

inline std::string chunk(const char* type, const std::string& data) {
  uint32_t crc = ~0u;
  for (unsigned char byte : type + data) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return big_endian(data.size()) + type + data + big_endian(~crc);
}

// `rgba` has four bytes for each pixel. A row, which must be under 64 KiB, is one stored block.
inline bool write(const char* path, const void* rgba, int width, int height) {
  std::string stream = "\x78\x01";
  uint32_t low = 1, high = 0;
  for (int y = 0; y < height; ++y) {
    const auto row = '\0' + std::string(static_cast<const char*>(rgba) + y * width * 4, width * 4);
    const size_t size = row.size();
    stream += {char(y == height - 1), char(size), char(size >> 8), char(~size), char(~size >> 8)};
    stream += row;
    for (unsigned char byte : row) {
      low = (low + byte) % 65521;
      high = (high + low) % 65521;
    }
  }
  const auto header = big_endian(width) + big_endian(height) + std::string{8, 6, 0, 0, 0};
  std::ofstream file(path, std::ios::binary);
  file << "\x89PNG\r\n\x1a\n"
       << chunk("IHDR", header) << chunk("IDAT", stream + big_endian(high << 16 | low))
       << chunk("IEND", "");
  return file.flush().good();
}

}  // namespace png
