--[[
  Gives the snapshot of a small job.
  Keys: the job's.
  Arguments: the tenant, the job's id.
]]
--@include snapshot.lua

return snapshotOf(openJob(ARGV[1], ARGV[2]))
