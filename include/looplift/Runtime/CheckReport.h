// What 'looplift check' and a program with checked kernels tell each other.
#ifndef LOOPLIFT_RUNTIME_CHECKREPORT_H
#define LOOPLIFT_RUNTIME_CHECKREPORT_H

namespace looplift::runtime {

/// Holds a Record with these fields:
///   report      the file to which the program appends its records
///   seconds     after this long it may exit between two launches; 0 for never
///   rtol, atol  negative for the defaults
///   junk        the one scratch array to junk, by its record's `id`
inline constexpr const char *CheckVariable = "LOOPLIFT_CHECK";

/// The words of the report's records. A finding has `file`, `offset` and
/// `text`, and is followed by its notes.
namespace finding {
/// A kernel is wrong. The program has exited.
inline constexpr const char *Fault = "fault";
/// A kernel's result differs in a way that need not matter.
inline constexpr const char *Doubt = "doubt";
/// The fault there would be if this scratch array were read after its region.
inline constexpr const char *Scratch = "scratch";
inline constexpr const char *Note = "note";
/// Has `launches`, and `stopped` if time ran out.
inline constexpr const char *End = "end";
} // namespace finding

} // namespace looplift::runtime

#endif
