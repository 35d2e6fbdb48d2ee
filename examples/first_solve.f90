! Solves 1,000 tridiagonal systems in one call, from Fortran.
program first_solve
  use basalt
  implicit none

  integer(c_int64_t), parameter :: n = 99, kl = 1, ku = 1, ldab = 2 * kl + ku + 1, nrhs = 1, count = 1000
  real(c_double), allocatable :: ab(:, :, :), b(:, :)
  integer(c_int32_t), allocatable :: ipiv(:, :), info(:)
  type(c_ptr) :: queue

  ! Each member is the second-difference matrix, in LAPACK's band storage.
  allocate(ab(ldab, n, count), b(n, count), ipiv(n, count), info(count))
  ab = -1
  ab(kl + ku + 1, :, :) = 2
  b = 1

  call check(basalt_queue_create_cpu(0, queue))
  call check(basalt_dgbsv_strided(queue, n, kl, ku, nrhs, ab, ldab, ldab * n, ipiv, n, b, n, n, info, count))
  call check(basalt_queue_destroy(queue))
  print '(a, i0, a, i0)', 'info = ', info(count), ', x[49] = ', nint(b(50, count))  ! 0 and 1250
  deallocate(ab, b, ipiv, info)

contains

  subroutine check(result)
    integer(c_int), intent(in) :: result
    if (result /= BASALT_SUCCESS) error stop basalt_last_error()
  end subroutine

end program
