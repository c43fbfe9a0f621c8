--[[
  Once no job of format 1 is left, takes over the keys that all jobs and collections share. Gives whether it has.
  Until then 0.1.0 needs them, or a job that it ends would lose its webhook.
  Keys: those, and the migration's.
]]
--@include migration.lua

if typeOf(OLD_DUE_JOBS) == 'hash' then return 1 end
if redis.call('EXISTS', OLD_DUE_JOBS, TAKEN) > 0 then return 0 end
fence(OLD_DUE_JOBS)
-- 0.1.0 reads this before it takes any job or any change to a collection, whichever tenant sends it.
fence('transplice:reserved')
move('transplice:outbox', OUTBOX)
move('transplice:store:agenda', 'transplice:due-collections')
fence('transplice:store:agenda')
return 1
