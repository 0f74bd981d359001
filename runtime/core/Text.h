// Names are any bytes. These make them fit for each kind of output.
#ifndef LOOPLIFT_RUNTIME_CORE_TEXT_H
#define LOOPLIFT_RUNTIME_CORE_TEXT_H

#include <string>
#include <string_view>

namespace looplift::runtime {

/// \p Text with control characters and invalid UTF-8 spelt as \\xNN.
std::string printable(std::string_view Text);

/// Appends \p Text in quotes, with U+FFFD for each byte of invalid UTF-8.
void appendJsonString(std::string &Json, std::string_view Text);

/// Such as "512 B" or "1.25 GB", in powers of 1000.
std::string bytesText(double Bytes);

} // namespace looplift::runtime

#endif
