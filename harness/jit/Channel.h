// Sends the messages of `Protocol.h` over a stream socket, and hands sockets
// from one process to another.

#ifndef BUFSMITH_HARNESS_JIT_CHANNEL_H
#define BUFSMITH_HARNESS_JIT_CHANNEL_H

#include "llvm/Support/Errno.h"

#include <cstring>
#include <string>
#include <string_view>
#include <sys/socket.h>
#include <tuple>
#include <type_traits>

namespace bufsmith::wire {

/// Allocates nothing, so a signal handler may call it.
inline bool sendBytes(int socket, const void *data, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t sent = llvm::sys::RetryAfterSignal(
        -1, ::send, socket, static_cast<const char *>(data) + done, size - done,
        MSG_NOSIGNAL);
    if (sent < 0)
      return false;
    done += sent;
  }
  return true;
}

inline bool receiveBytes(int socket, void *data, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t received = llvm::sys::RetryAfterSignal(
        -1, ::recv, socket, static_cast<char *>(data) + done, size - done, 0);
    if (received <= 0)
      return false;
    done += received;
  }
  return true;
}

/// Visits the bytes of `value`: plain data, a string, a vector, or a struct
/// with `fields`. `visit` reads or writes them, so this serves both ways.
template <typename T, typename Visitor>
void visitBytes(T &value, Visitor &visit) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    visit(&value, sizeof value);
  } else if constexpr (requires { value.fields(); }) {
    std::apply([&](auto &...field) { (visitBytes(field, visit), ...); },
               value.fields());
  } else {
    using Item = typename T::value_type;
    size_t size = value.size();
    visitBytes(size, visit);
    value.resize(size);
    if constexpr (std::is_trivially_copyable_v<Item>)
      visit(value.data(), size * sizeof(Item));
    else
      for (Item &item : value)
        visitBytes(item, visit);
  }
}

template <typename T>
bool sendMessage(int socket, T &message) {
  std::string bytes(sizeof(size_t), 0);
  auto append = [&](void *data, size_t size) {
    bytes.append(static_cast<char *>(data), size);
  };
  visitBytes(message, append);
  size_t size = bytes.size() - sizeof size;
  std::memcpy(bytes.data(), &size, sizeof size);
  return sendBytes(socket, bytes.data(), bytes.size());
}

template <typename T>
bool receiveMessage(int socket, T &message) {
  size_t size = 0;
  if (!receiveBytes(socket, &size, sizeof size))
    return false;
  std::string bytes(size, 0);
  if (!receiveBytes(socket, bytes.data(), size))
    return false;
  std::string_view rest = bytes;
  auto take = [&](void *data, size_t count) {
    rest.remove_prefix(rest.copy(static_cast<char *>(data), count));
  };
  visitBytes(message, take);
  return true;
}

/// One datagram that carries a file descriptor.
class DescriptorMessage {
public:
  bool send(int socket, int descriptor) {
    cmsghdr *entry = CMSG_FIRSTHDR(&header);
    entry->cmsg_level = SOL_SOCKET;
    entry->cmsg_type = SCM_RIGHTS;
    entry->cmsg_len = CMSG_LEN(sizeof descriptor);
    std::memcpy(CMSG_DATA(entry), &descriptor, sizeof descriptor);
    return llvm::sys::RetryAfterSignal(-1, ::sendmsg, socket, &header,
                                       MSG_NOSIGNAL) > 0;
  }

  /// Gives -1 once the socket is shut down.
  int receive(int socket) {
    int descriptor = -1;
    if (llvm::sys::RetryAfterSignal(-1, ::recvmsg, socket, &header, 0) > 0)
      if (cmsghdr *entry = CMSG_FIRSTHDR(&header))
        std::memcpy(&descriptor, CMSG_DATA(entry), sizeof descriptor);
    return descriptor;
  }

private:
  char byte = 0;
  iovec payload{&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  msghdr header{.msg_iov = &payload,
                .msg_iovlen = 1,
                .msg_control = control,
                .msg_controllen = sizeof control};
};

} // namespace bufsmith::wire

#endif // BUFSMITH_HARNESS_JIT_CHANNEL_H
