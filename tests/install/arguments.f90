! Passes each kind of argument that the example does not: letters, complex values, pointers and left-out arrays.
program arguments
  use basalt
  implicit none

  integer(c_int64_t), parameter :: one = 1, two = 2
  complex(c_float_complex), target :: a(2) = [(0, 1), (2, 0)], x(1) = [(3, 0)], y(2) = 0
  real(c_double) :: matrix(1) = -4, inverse(1), sign(1)
  integer(c_int32_t) :: info(1)
  type(c_ptr) :: queue

  if (basalt_last_error() /= '') error stop 'an error before the first call'
  if (basalt_queue_create_cpu(-1, queue) /= -1) error stop 'a bad argument was taken'
  if (index(basalt_last_error(), 'threads = -1') == 0) error stop 'no message'
  if (basalt_queue_create_cpu(1, queue) /= 0) error stop basalt_last_error()

  if (basalt_cgemv_batched(queue, 'C', one, two, (0.0, 1.0), [c_loc(a)], one, [c_loc(x)], one, (0.0, 0.0), &
                           [c_loc(y)], one, one) /= 0) error stop basalt_last_error()
  if (any(abs(y - [(3, 0), (0, 6)]) > 0)) error stop 'wrong product'

  if (basalt_dinverse_strided(queue, one, matrix, one, one, inverse, one, one, sign=sign, info=info, count=one) /= 0) &
    error stop basalt_last_error()
  if (abs(inverse(1) + 0.25) > 0 .or. abs(sign(1) + 1) > 0) error stop 'wrong inverse'
  if (basalt_queue_destroy(queue) /= 0) error stop basalt_last_error()
end program
