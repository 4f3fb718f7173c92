#include <vector>

#include "gate.h"

static void increment(void* counter) { ++*static_cast<std::atomic<int>*>(counter); }

TEST(a_stream_keeps_its_flags_priority_and_device) {
  int least, greatest, priority;
  CHECK_HIP(hipDeviceGetStreamPriorityRange(&least, &greatest));
  CHECK(greatest < 0 && least > 0);
  hipStream_t stream;
  CHECK_HIP(hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, greatest - 5));
  unsigned flags;
  hipDevice_t device = -1;
  CHECK_HIP(hipStreamGetFlags(stream, &flags));
  CHECK_HIP(hipStreamGetPriority(stream, &priority));
  CHECK_HIP(hipStreamGetDevice(stream, &device));
  CHECK_EQ(flags, hipStreamNonBlocking);
  CHECK_EQ(priority, greatest);
  CHECK_EQ(device, 0);
  CHECK_EQ(hipGetStreamDeviceId(stream), 0);
  CHECK_HIP(hipStreamDestroy(stream));
  CHECK_STATUS(hipStreamCreateWithFlags(&stream, 2), hipErrorInvalidValue);
}

TEST(a_destroyed_stream_is_refused_even_after_another_is_made) {
  hipStream_t dead;
  unsigned long long dead_id, live_id;
  CHECK_HIP(hipStreamCreate(&dead));
  CHECK_HIP(hipStreamGetId(dead, &dead_id));
  CHECK_HIP(hipStreamDestroy(dead));
  Stream live;
  CHECK_HIP(hipStreamGetId(live, &live_id));
  CHECK(live_id != dead_id);
  CHECK_STATUS(hipStreamSynchronize(dead), hipErrorContextIsDestroyed);
  CHECK_STATUS(hipStreamDestroy(dead), hipErrorContextIsDestroyed);
  CHECK_STATUS(hipStreamQuery((hipStream_t)Event().handle), hipErrorContextIsDestroyed);
  CHECK_EQ(hipGetStreamDeviceId(dead), -1);
  CHECK_STATUS(hipStreamDestroy(nullptr), hipErrorInvalidHandle);
  CHECK_STATUS(hipStreamDestroy(hipStreamPerThread), hipErrorInvalidHandle);
}

TEST(destroying_a_stream_neither_waits_nor_cancels) {
  std::atomic<int> calls{0};
  hipStream_t stream;
  CHECK_HIP(hipStreamCreate(&stream));
  Gate gate(stream);
  CHECK_HIP(hipLaunchHostFunc(stream, increment, &calls));
  CHECK_HIP(hipStreamDestroy(stream));
  CHECK_EQ(calls.load(), 0);
  gate.open();
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(calls.load(), 1);
}

TEST(the_null_stream_and_blocking_streams_wait_for_each_other) {
  Stream blocking;
  for (auto [first, second] :
       {std::pair{blocking.handle, hipStreamLegacy}, std::pair{hipStream_t{}, blocking.handle},
        std::pair{hipStreamPerThread, hipStream_t{}}}) {
    Event event;
    Gate gate(first);
    CHECK_HIP(hipEventRecord(event, second));
    usleep(2000);
    CHECK_STATUS(hipEventQuery(event), hipErrorNotReady);
    CHECK_STATUS(hipStreamQuery(nullptr), hipErrorNotReady);
    gate.open();
    CHECK_HIP(hipStreamSynchronize(second));
    CHECK_HIP(hipEventQuery(event));
  }
}

TEST(other_streams_are_independent) {
  Stream free(hipStreamNonBlocking), one, other;
  for (auto [held, running] :
       {std::pair{free.handle, hipStream_t{}}, std::pair{hipStream_t{}, free.handle},
        std::pair{one.handle, other.handle}}) {
    Pinned<uint32_t> word;
    Gate gate(held);
    CHECK_HIP(hipStreamWriteValue32(running, word, 7, 0));
    CHECK_HIP(hipStreamSynchronize(running));
    CHECK_EQ(word[0], 7u);
  }
}

TEST(each_thread_has_its_own_default_stream) {
  unsigned long long mine, again, theirs = 0;
  CHECK_HIP(hipStreamGetId(hipStreamPerThread, &mine));
  Gate gate(hipStreamPerThread);
  hipError_t their_status = hipErrorUnknown;
  std::thread([&] {
    (void)hipStreamGetId(hipStreamPerThread, &theirs);
    their_status = hipStreamSynchronize_spt(nullptr);
  }).join();
  CHECK_HIP(their_status);
  CHECK_HIP(hipStreamGetId(hipStreamPerThread, &again));
  CHECK(mine == again && mine != theirs);
  CHECK_STATUS(hipStreamQuery_spt(nullptr), hipErrorNotReady);
}

TEST(per_thread_forms_use_the_threads_stream) {
  std::atomic<int> calls{0};
  Event event;
  Stream other;
  Gate gate(other);
  auto callback = [](hipStream_t, hipError_t, void* counter) { increment(counter); };
  CHECK_HIP(hipLaunchHostFunc_spt(nullptr, increment, &calls));
  CHECK_HIP(hipStreamAddCallback_spt(nullptr, callback, &calls, 0));
  CHECK_HIP(hipEventRecord_spt(event, nullptr));
  CHECK_HIP(hipStreamWaitEvent_spt(nullptr, event, 0));
  unsigned flags = 9;
  int priority = 9;
  CHECK_HIP(hipStreamGetFlags_spt(nullptr, &flags));
  CHECK_HIP(hipStreamGetPriority_spt(nullptr, &priority));
  CHECK(flags == hipStreamDefault && priority == 0);
  // NVIDIA's driver may run all host functions on one thread, which the gate would hold.
  if (test::on_nvidia()) gate.open();
  CHECK_HIP(hipStreamSynchronize_spt(nullptr));
  CHECK_EQ(calls.load(), 2);
}

TEST(a_callback_is_told_its_stream) {
  Stream stream;
  std::pair<hipStream_t, hipError_t> seen{nullptr, hipErrorUnknown};
  auto note = [](hipStream_t stream, hipError_t status, void* place) {
    *static_cast<decltype(seen)*>(place) = {stream, status};
  };
  CHECK_STATUS(hipStreamAddCallback(stream, note, &seen, 1), hipErrorInvalidValue);
  CHECK_STATUS(hipLaunchHostFunc(stream, nullptr, nullptr), hipErrorInvalidValue);
  CHECK_HIP(hipStreamAddCallback(stream, note, &seen, 0));
  CHECK_HIP(hipStreamSynchronize(stream));
  CHECK(seen.first == stream.handle && seen.second == hipSuccess);
}

TEST(many_host_functions_from_many_threads_never_hang_a_stream) {
  constexpr int threads = 4, each = 1000;
  Stream stream;
  std::atomic<int> calls{0};
  std::vector<std::thread> submitters;
  for (int i = 0; i < threads; ++i) {
    submitters.emplace_back([&] {
      for (int n = 0; n < each; ++n) {
        (void)hipLaunchHostFunc(n % 8 ? stream.handle : nullptr, increment, &calls);
      }
    });
  }
  for (std::thread& submitter : submitters) submitter.join();
  CHECK_HIP(hipStreamSynchronize(nullptr));
  CHECK_EQ(calls.load(), threads * each);
}

TEST(a_wait_for_a_word_holds_until_its_condition_is_met) {
  struct Case {
    unsigned condition;
    uint64_t value, mask, unmet, met;
  };
  Stream stream;
  Pinned<uint64_t> word;
  for (const Case& test : {Case{hipStreamWaitValueGte, 5, ~0ull, 4, 6},
                           Case{hipStreamWaitValueEq, 0x30, 0xf0, 0x40, 0x3f},
                           Case{hipStreamWaitValueAnd, 6, ~0ull, 9, 4},
                           Case{hipStreamWaitValueNor, 0xf0, 0xff, 0x0f, 0x0e}}) {
    for (bool wide : {false, true}) {
      word[0] = test.unmet;
      CHECK_HIP(wide ? hipStreamWaitValue64(stream, word, test.value, test.condition, test.mask)
                     : hipStreamWaitValue32(stream, word, test.value, test.condition, test.mask));
      usleep(1000);
      const hipError_t held = hipStreamQuery(stream);
      __atomic_store_n(word.values, test.met, __ATOMIC_SEQ_CST);
      CHECK_HIP(hipStreamSynchronize(stream));
      CHECK_STATUS(held, hipErrorNotReady);
    }
  }
  uint32_t unknown = 0;
  CHECK_STATUS(hipStreamWaitValue32(stream, &unknown, 0, 0), hipErrorInvalidValue);
  CHECK_STATUS(hipStreamWaitValue32(stream, word, 0, 4), hipErrorInvalidValue);
}

TEST(a_batch_of_words_runs_whole_or_not_at_all) {
  Stream stream;
  Pinned<uint64_t> words(2);
  hipStreamBatchMemOpParams batch[3] = {};
  batch[0].writeValue.operation = hipStreamMemOpWriteValue64;
  batch[0].writeValue.address = words;
  batch[0].writeValue.value64 = 1ull << 40;
  batch[1].waitValue.operation = hipStreamMemOpWaitValue64;
  batch[1].waitValue.address = words;
  batch[1].waitValue.value64 = 1ull << 40;
  batch[2].writeValue.operation = hipStreamMemOpWriteValue32;
  batch[2].writeValue.value = 3;
  CHECK_STATUS(hipStreamBatchMemOp(stream, 3, batch, 0), hipErrorInvalidValue);
  CHECK_HIP(hipStreamWriteValue64(stream, words + 1, 1ull << 32, 0));
  CHECK_HIP(hipStreamSynchronize(stream));
  CHECK_EQ(words[0], 0u);
  batch[2].writeValue.address = words + 1;
  CHECK_HIP(hipStreamBatchMemOp(stream, 3, batch, 0));
  CHECK_HIP(hipStreamSynchronize(stream));
  CHECK(words[0] == 1ull << 40 && words[1] == (1ull << 32) + 3);
}

TEST(a_stream_keeps_its_hints) {
  uint32_t mask[16] = {1}, found[16] = {};
  hipStream_t masked;
  CHECK_HIP(hipExtStreamCreateWithCUMask(&masked, 1, mask));
  CHECK_HIP(hipExtStreamGetCUMask(masked, 16, found));
  CHECK(memcmp(mask, found, sizeof mask) == 0);
  hipStreamAttrValue value = {};
  value.syncPolicy = hipSyncPolicyYield;
  CHECK_HIP(hipStreamSetAttribute(masked, hipStreamAttributeSynchronizationPolicy, &value));
  Stream copy;
  CHECK_HIP(hipStreamCopyAttributes(copy, masked));
  value = {};
  CHECK_HIP(hipStreamGetAttribute(copy, hipStreamAttributeSynchronizationPolicy, &value));
  CHECK_EQ(value.syncPolicy, hipSyncPolicyYield);
  CHECK_HIP(hipStreamDestroy(masked));
}

TEST(sleeping_waits_return_only_after_the_work) {
  Stream stream;
  std::atomic<int> calls{0};
  auto slowly = [](void* counter) {
    usleep(2000);
    increment(counter);
  };
  CHECK_HIP(hipSetDeviceFlags(hipDeviceScheduleBlockingSync));
  for (int round = 1; round <= 3; ++round) {
    CHECK_HIP(hipLaunchHostFunc(stream, slowly, &calls));
    CHECK_HIP(round == 3 ? hipDeviceSynchronize()
                         : hipStreamSynchronize(round == 1 ? stream.handle : nullptr));
    CHECK_EQ(calls.load(), round);
  }
  CHECK_HIP(hipSetDeviceFlags(hipDeviceScheduleAuto));
}

TEST(an_event_stands_for_its_latest_recording) {
  Stream held(hipStreamNonBlocking), waiting(hipStreamNonBlocking), idle(hipStreamNonBlocking);
  Event event;
  CHECK_HIP(hipEventQuery(event));
  Gate gate(held);
  CHECK_HIP(hipEventRecord(event, held));
  CHECK_HIP(hipStreamWaitEvent(waiting, event));
  CHECK_STATUS(hipEventQuery(event), hipErrorNotReady);
  CHECK_HIP(hipGetLastError());
  CHECK_HIP(hipEventRecordWithFlags(event, idle, hipEventRecordDefault));
  CHECK_HIP(hipEventSynchronize(event));
  CHECK_STATUS(hipStreamQuery(waiting), hipErrorNotReady);
  gate.open();
  CHECK_HIP(hipStreamSynchronize(waiting));
}

TEST(events_time_the_work_between_them) {
  Event start, stop, untimed(hipEventDisableTiming);
  float forward = 0, backward = 0;
  CHECK_STATUS(hipEventElapsedTime(&forward, start, stop), hipErrorInvalidHandle);
  CHECK_HIP(hipEventRecord(start));
  CHECK_HIP(hipEventSynchronize(start));
  Gate gate(nullptr);
  CHECK_HIP(hipEventRecord(stop));
  CHECK_HIP(hipEventRecord(untimed));
  CHECK_STATUS(hipEventElapsedTime(&forward, start, stop), hipErrorNotReady);
  usleep(3000);
  gate.open();
  CHECK_HIP(hipEventSynchronize(untimed));
  CHECK_HIP(hipEventElapsedTime(&forward, start, stop));
  CHECK_HIP(hipEventElapsedTime(&backward, stop, start));
  CHECK(forward > 2.5f && backward == -forward);
  CHECK_STATUS(hipEventElapsedTime(&forward, start, untimed), hipErrorInvalidHandle);
}

TEST(bad_events_are_refused) {
  hipEvent_t event;
  CHECK_STATUS(hipEventCreateWithFlags(&event, hipEventInterprocess), hipErrorInvalidValue);
  CHECK_STATUS(hipEventCreateWithFlags(&event, 0x100), hipErrorInvalidValue);
  CHECK_HIP(hipEventCreate(&event));
  CHECK_HIP(hipEventDestroy(event));
  CHECK_STATUS(hipEventRecord(event), hipErrorInvalidHandle);
  CHECK_STATUS(hipEventDestroy(event), hipErrorContextIsDestroyed);
}

TEST_NEEDS(an_event_orders_streams_of_two_devices, two_devices) {
  Event event;
  Gate gate(nullptr);
  CHECK_HIP(hipEventRecord(event));
  CHECK_HIP(hipSetDevice(1));
  Stream there;
  CHECK_HIP(hipSetDevice(0));
  CHECK_STATUS(hipEventRecord(event, there), hipErrorInvalidHandle);
  CHECK_HIP(hipStreamWaitEvent(there, event));
  CHECK_STATUS(hipStreamQuery(there), hipErrorNotReady);
  gate.open();
  CHECK_HIP(hipStreamSynchronize(there));
}

// The parent's event is unfinished until this reports that it has seen so.
CHILD(wait_for_the_parents_event) {
  hipIpcEventHandle_t handle;
  const int handle_pipe = atoi(getenv("HANDLE")), report_pipe = atoi(getenv("REPORT"));
  CHECK_EQ(read(handle_pipe, &handle, sizeof handle), sizeof handle);
  hipEvent_t event;
  CHECK_HIP(hipIpcOpenEventHandle(&event, handle));
  CHECK_STATUS(hipEventQuery(event), hipErrorNotReady);
  CHECK_HIP(hipStreamWaitEvent(nullptr, event));
  CHECK_STATUS(hipStreamQuery(nullptr), hipErrorNotReady);
  CHECK_EQ(write(report_pipe, "", 1), 1);
  CHECK_HIP(hipStreamSynchronize(nullptr));
  CHECK_HIP(hipEventSynchronize(event));
}

TEST(another_process_waits_for_an_event) {
  Event event(hipEventInterprocess | hipEventDisableTiming);
  hipIpcEventHandle_t handle;
  hipEvent_t opened;
  CHECK_STATUS(hipIpcGetEventHandle(&handle, Event()), hipErrorInvalidConfiguration);
  CHECK_HIP(hipIpcGetEventHandle(&handle, event));
  CHECK_STATUS(hipIpcOpenEventHandle(&opened, handle), hipErrorInvalidContext);
  CHECK_STATUS(hipIpcOpenEventHandle(&opened, {}), hipErrorInvalidValue);
  int handles[2], reports[2];
  CHECK(pipe(handles) == 0 && pipe(reports) == 0);
  CHECK_EQ(write(handles[1], &handle, sizeof handle), sizeof handle);
  Gate gate(nullptr);
  CHECK_HIP(hipEventRecord(event));
  std::thread opener([&] {
    char report;
    (void)!read(reports[0], &report, 1);
    gate.open();
  });
  const test::Outcome child = test::run_child("wait_for_the_parents_event",
                                              {("HANDLE=" + std::to_string(handles[0])).c_str(),
                                               ("REPORT=" + std::to_string(reports[1])).c_str()});
  close(reports[1]);
  opener.join();
  CHECK_EQ(child.err, "");
  CHECK_EQ(child.status, 0);
}
