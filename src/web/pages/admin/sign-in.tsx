import type { Page } from '../layout.tsx';
import { pageHead } from '../parts/frame.tsx';
import { type AdminView, adminPage, postForm } from './frame.tsx';

export type SignInProblem = 'wrong' | 'limited' | 'ended' | 'noCookie';

export function signInPage(view: AdminView, problem: SignInProblem | undefined): Page {
  const { title, signIn } = view.a;
  const fields = [
    <label class="field">
      {signIn.token}
      <input type="password" name="token" autocomplete="current-password" required autofocus />
    </label>,
    <button type="submit">{signIn.title}</button>,
  ];
  return adminPage(
    view,
    signIn.title,
    <div class="sign-in">
      {pageHead(signIn.title, { kind: title, lead: signIn.lead })}
      {problem && (
        <p class="notice" role="alert">
          {signIn[problem]}
        </p>
      )}
      {postForm(view, '/sign-in', fields)}
    </div>,
  );
}
