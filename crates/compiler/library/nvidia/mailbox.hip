// `printf` and `assert`, which hand their text to the host through pinned memory.
//
// The driver's own `printf` holds output back until the kernel ends, drops what overflows its
// buffer and counts arguments rather than characters. The host's side of this protocol is
// crates/nvidia/src/mailbox.rs, whose layouts these must match.
#include "ptx.h"

constexpr u32 slot_count = 64, chunk_words = 32, assertion_words = 512;

enum : u32 { slot_empty, slot_has_more, slot_has_last };

// Carries one chunk of a message from each lane of a warp.
struct Slot {
  u32 state;
  u32 lanes;
  int replies[32];
  u64 chunks[32][chunk_words];
};

struct Mailbox {
  u64 assertion[assertion_words];
  u64 has_assertion;
  Slot slots[slot_count];
};

// In device memory, since not every bus has atomics.
struct Locks {
  u32 slots[slot_count];
  u32 assertion;
};

DEVICE __attribute__((const)) Mailbox* __rosehip_mailbox();
DEVICE __attribute__((const)) Locks* __rosehip_mailbox_locks();

// Keeps the words `first .. first + capacity` of a message that is generated from its start.
class Window {
 public:
  __attribute__((device)) Window(u64* words, u64 first, u64 capacity)
      : words_(words), first_(first), capacity_(capacity) {}

  __attribute__((device)) void word(u64 value) {
    if (next_ - first_ < capacity_) words_[next_ - first_] = value;
    ++next_;
  }

  // Writes the text, its terminator, and zeros up to a whole word.
  __attribute__((device)) void text(const char* text, u32 limit = ~0u) {
    u64 packed = 0;
    for (u32 shift = 0; limit-- && *text; ++text) {
      packed |= u64(static_cast<unsigned char>(*text)) << shift;
      if ((shift += 8) == 64) word(packed), packed = shift = 0;
    }
    word(packed);
  }

  __attribute__((device)) bool has_more() const { return next_ > first_ + capacity_; }

 private:
  u64* words_;
  u64 first_, capacity_, next_ = 0;
};

INTERNAL bool is_digit(char c) { return c >= '0' && c <= '9'; }

INTERNAL bool continues_conversion(char c) {
  return is_digit(c) || c == '-' || c == '+' || c == ' ' || c == '#' || c == '.' || c == '*' ||
         c == '\'' || c == 'h' || c == 'l' || c == 'j' || c == 'z' || c == 't' || c == 'L';
}

// The count, the arguments, the format, then the address and text of each string, then zero.
INTERNAL void write_message(Window& window, const char* format, const u64* arguments, u32 count) {
  window.word(count);
  for (u32 index = 0; index < count; ++index) window.word(arguments[index]);
  window.text(format);
  for (u32 index = 0; *format && index < count;) {
    if (*format++ != '%') continue;
    // A string with a precision need not be terminated.
    int precision = -1;
    for (; continues_conversion(*format) && index < count; ++format) {
      if (*format == '*' && precision >= 0) precision = arguments[index];
      if (is_digit(*format) && precision >= 0) precision = 10u * precision + (*format - '0');
      if (*format == '.') precision = 0;
      index += *format == '*';
    }
    if (*format == 's' && index < count && arguments[index]) {
      window.word(arguments[index]);
      window.text(reinterpret_cast<const char*>(arguments[index]), precision);
    }
    index += *format != '%';
    format += *format != 0;
  }
  window.word(0);
}

INTERNAL bool try_lock(u32* lock) {
  return !__hip_atomic_exchange(lock, 1, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT);
}

INTERNAL u32 lock_a_slot() {
  u32 index = ptx::multiprocessor() % slot_count;
  for (; !try_lock(&__rosehip_mailbox_locks()->slots[index]); index = (index + 1) % slot_count) {
    ptx::sleep(500);
  }
  return index;
}

INTERNAL void send_and_wait(Slot& slot, u32 lanes, bool has_more) {
  slot.lanes = lanes;
  __atomic_store_n(&slot.state, has_more ? slot_has_more : slot_has_last, __ATOMIC_RELEASE);
  while (__atomic_load_n(&slot.state, __ATOMIC_ACQUIRE) != slot_empty) ptx::sleep(500);
}

// The lanes print together, so that their lines come out in order.
static __attribute__((device, cold)) int print_together(u32 members, const char* format,
                                                        const u64* arguments, u32 count) {
  const u32 lanes = ptx::ballot(members, true), leader = __builtin_ctz(lanes);
  const bool leads = ptx::lane() == leader;
  const u32 index = ptx::shuffle(lanes, leads ? lock_a_slot() : 0, leader, 31);
  Slot& slot = __rosehip_mailbox()->slots[index];
  for (u64 first = 0, has_more = true; has_more; first += chunk_words) {
    Window window(slot.chunks[ptx::lane()], first, chunk_words);
    write_message(window, format ? format : "", arguments, count);
    has_more = ptx::ballot(lanes, window.has_more());
    ptx::sync_warp(lanes);
    if (leads) send_and_wait(slot, lanes, has_more);
    ptx::sync_warp(lanes);
  }
  const int reply = __atomic_load_n(&slot.replies[ptx::lane()], __ATOMIC_RELAXED);
  ptx::sync_warp(lanes);
  u32* lock = &__rosehip_mailbox_locks()->slots[index];
  if (leads) __hip_atomic_store(lock, 0, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
  return format ? reply : -1;
}

DEVICE int __rosehip_print(const char* format, const u64* arguments, u32 count) {
  return print_together(__rosehip_warp_company(), format, arguments, count);
}

// The host reads the message once it sees the trap. Only the first failure is reported.
DEVICE __attribute__((noreturn, cold)) void __rosehip_assert_failed(const char* condition,
                                                                    const char* file, u32 line,
                                                                    const char* function) {
  while (!try_lock(&__rosehip_mailbox_locks()->assertion)) ptx::sleep(1000);
  Window window(__rosehip_mailbox()->assertion, 0, assertion_words);
  window.word(line);
  window.text(file);
  window.text(condition);
  window.text(function);
  __atomic_store_n(&__rosehip_mailbox()->has_assertion, 1, __ATOMIC_RELEASE);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  __builtin_trap();
}
