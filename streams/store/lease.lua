-- Take, renew or release the learner's lease. Returns the caller's token while it holds the lease, or ''.
local key = prefix .. 'lease'
local holder = redis.call('GET', key)
if holder == plan.token and plan.action == 'release' then
  redis.call('DEL', key)
elseif holder == plan.token then
  redis.call('PEXPIRE', key, plan.milliseconds)
  return holder
elseif not holder and plan.action == 'take' then
  redis.call('SET', key, plan.new_token, 'PX', plan.milliseconds)
  return plan.new_token
end
return ''
