--[[
  Raises the format, so that 0.1.0 no longer starts, and stops a running one from creating jobs.
  Keys: the format, the migration's, and the tenants' sequences.
  Arguments: the tenants.
]]
--@include migration.lua

if redis.call('GET', 'transplice:format') == '1' then
  redis.call('DEL', 'transplice:format')
  redis.call('MSET', 'transplice:format', 2, MIGRATION, 1)
end
for _, tenant in ipairs(ARGV) do fenceTenant(tenant) end
