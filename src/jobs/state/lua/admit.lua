--[[
  Says whether a job could be created now.
  Keys: the idempotency key and the tenant's indexes.
  Arguments: the tenant, the job's id, the idempotency key or '', the backlog limit.
]]
--@include admission.lua

return refusalOf(openJob(ARGV[1], ARGV[2]), ARGV[3], ARGV[4]) or { 'open' }
